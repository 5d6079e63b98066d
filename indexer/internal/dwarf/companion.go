package dwarf

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
)

// A Search says where to look for the files that debug info refers to.
type Search struct {
	Beside []string                            // the binary and its debug file
	Find   func(name, buildID string) []string // asked last, one call at a time; may be nil
}

// companions opens .dwo files, packages of them, and dwz's common file.
type companions struct {
	main   *objfile.Mapped
	search Search

	nearPackages, farPackages func() []*dwp

	mu   sync.Mutex
	kept []*objfile.Mapped // open until close
}

func newCompanions(main *objfile.Mapped, search Search) *companions {
	c := &companions{main: main, search: search}
	c.search.Beside = withLinkTargets(search.Beside)
	c.nearPackages = sync.OnceValue(func() []*dwp {
		var paths []string
		for _, path := range c.search.Beside {
			paths = append(paths, path+".dwp")
		}
		return c.openPackages(paths)
	})
	c.farPackages = sync.OnceValue(func() []*dwp {
		return c.openPackages(c.find(filepath.Base(search.Beside[0])+".dwp", ""))
	})
	return c
}

// withLinkTargets adds where symbolic links lead, since relative names are meant from there.
func withLinkTargets(paths []string) []string {
	var all []string
	for _, path := range paths {
		target, _ := filepath.EvalSymlinks(path)
		for _, p := range []string{path, target} {
			if p != "" && !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	return all
}

func (c *companions) find(name, buildID string) []string {
	if c.search.Find == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.search.Find(name, buildID)
}

// candidates yields the paths to try for a file that was recorded as name, relative to dir.
func (c *companions) candidates(dir, name, buildID string) iter.Seq[string] {
	return func(yield func(string) bool) {
		recorded := filepath.FromSlash(resolve(dir, name))
		var near []string
		if filepath.IsAbs(recorded) {
			near = append(near, recorded)
		}
		for _, path := range c.search.Beside {
			for _, relative := range []string{recorded, name, filepath.Base(recorded)} {
				if p := filepath.Join(filepath.Dir(path), relative); !filepath.IsAbs(relative) && !slices.Contains(near, p) {
					near = append(near, p)
				}
			}
		}
		for _, path := range near {
			if !yield(path) {
				return
			}
		}
		for _, path := range c.find(name, buildID) {
			if !yield(path) {
				return
			}
		}
	}
}

// firstFailure keeps the first reason for which a file that exists was of no use.
type firstFailure struct{ err error }

func (f *firstFailure) note(err error) {
	if f.err == nil && !errors.Is(err, fs.ErrNotExist) {
		f.err = err
	}
}

func (c *companions) keep(file *objfile.Mapped) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = append(c.kept, file)
}

func (c *companions) unchanged() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, file := range c.kept {
		if err := file.Unchanged(); err != nil {
			return err
		}
	}
	return nil
}

func (c *companions) close() (err error) {
	for _, file := range c.kept {
		err = errors.Join(err, file.Close())
	}
	c.kept = nil
	return err
}

// open maps a file and gives it to use. The file stays open only if that succeeds.
func open(path string, use func(*objfile.Mapped) error) (*objfile.Mapped, error) {
	file, err := formats.Map(path)
	if err != nil {
		return nil, err
	}
	if err := objfile.Guard(func() error { return use(file) }); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

var errOtherBuild = errors.New("it is from another build")

// openSupplement returns the file into which dwz moved what several binaries share, if there is one.
func (c *companions) openSupplement(ctx context.Context) (supplement *object, lost []error) {
	name, id := supplementLink(ctx, c.main)
	if name == "" {
		return nil, nil
	}
	var failure firstFailure
	for path := range c.candidates("", name, id) {
		file, err := open(path, func(file *objfile.Mapped) error {
			if _, checksum := supplementLink(ctx, file); id != file.Header().BuildID && id != checksum {
				return errOtherBuild
			}
			s, err := readSections(ctx, file, "")
			supplement = &object{sections: s}
			return err
		})
		if err != nil {
			failure.note(err)
			continue
		}
		c.keep(file)
		for _, err := range supplement.readUnits(func(*unit, *entry) error { return nil }) {
			lost = append(lost, fmt.Errorf("%s: %w", path, err))
		}
		return supplement, lost
	}
	if failure.err != nil {
		return nil, []error{fmt.Errorf("the common debug file that dwz made cannot be used: %w; install the debug package of this build", failure.err)}
	}
	return nil, []error{fmt.Errorf("%s, the common debug file that dwz made, was not found; install the whole debug package, or put that file beside the binary", name)}
}

// supplementLink returns the name and ID of a file's supplement. A DWARF 5 supplement itself has only the ID.
func supplementLink(ctx context.Context, file *objfile.Mapped) (name, id string) {
	if link, _ := file.Content(ctx, ".gnu_debugaltlink"); link != nil {
		c := cursor.New(link)
		return string(c.CString()), hex.EncodeToString(c.Rest())
	}
	link, _ := file.DWARF(ctx, "sup")
	c := cursor.New(link)
	c.Skip(3) // the version, and whether this is the supplement
	return string(c.CString()), hex.EncodeToString(c.Bytes(c.ULEB()))
}
