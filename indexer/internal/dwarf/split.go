package dwarf

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hotlens/hotlens/internal/objfile"
)

// openSplit finds the unit that a skeleton stands for. The caller passes the
// outcome of reading it to done, which lets go of the file and names it in an error.
func (c *companions) openSplit(skeleton *unit) (split *unit, done func(error) error, err error) {
	dir, dirErr := skeleton.text(skeleton.compDir)
	name, nameErr := skeleton.text(skeleton.dwoName)
	if err := cmp.Or(dirErr, nameErr); err != nil {
		return nil, nil, err
	}
	var failure firstFailure
	if split, done := inPackages(c.nearPackages(), skeleton, &failure); split != nil {
		return split, done, nil
	}
	for path := range c.candidates(string(dir), string(name), "") {
		file, err := open(path, func(file *objfile.Mapped) error {
			s, err := readSections(context.Background(), file, ".dwo")
			if err == nil {
				split, err = join(skeleton, s)
			}
			return err
		})
		if err == nil {
			return split, func(err error) error {
				defer file.Close()
				return cmp.Or(file.Unchanged(), inFile(path, err))
			}, nil
		}
		failure.note(err)
	}
	if split, done := inPackages(c.farPackages(), skeleton, &failure); split != nil {
		return split, done, nil
	}
	if failure.err != nil {
		return nil, nil, fmt.Errorf("its split debug info cannot be used: %w; use the .dwo or .dwp files of this build", failure.err)
	}
	return nil, nil, fmt.Errorf("its split debug info %s was not found; put that file, or the build's .dwp package, beside the binary", resolve(string(dir), string(name)))
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// join finds a skeleton's unit in the sections of a .dwo file, and gives it what stayed in the binary.
func join(skeleton *unit, s sections) (*unit, error) {
	s.addr, s.ranges = skeleton.object.addr, skeleton.object.ranges
	o := &object{sections: s, split: true}
	lost := o.readUnits(func(*unit, *entry) error { return nil })
	for _, u := range o.units {
		if u.id == skeleton.id {
			u.addrBase, u.rangesBase, u.baseAddress = skeleton.addrBase, skeleton.rangesBase, skeleton.baseAddress
			return u, nil
		}
	}
	if len(lost) > 0 {
		return nil, lost[0]
	}
	return nil, errOtherBuild
}
