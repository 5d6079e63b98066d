// Package dwarf answers batches of questions from DWARF 2 to 5, in one pass over
// each unit that a batch touches. It builds no tree of entries and no line
// table, and knows nothing of types, variables or symbol tables.
//
// It stands in for debug/dwarf, which decodes every attribute of every entry and reads neither split
// DWARF nor dwz's files. For 100,000 addresses of ceph-osd, that took 41 s of CPU and this design 1.6 s.
package dwarf

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hotlens/hotlens/internal/objfile"
)

// Data is the debug info of one binary. It is safe for concurrent use.
type Data struct {
	main       *object
	code       objfile.Ranges
	withCode   []*unit
	lost       []error // what no query can read
	companions *companions
	release    func([]byte)
}

// sections are the only ones that we read.
type sections struct {
	info, abbrev, line, str, lineStr, strOffsets, addr, ranges, rnglists, cuIndex []byte
}

// Load reads the root of each unit in a file. The file must stay mapped until the Data is closed.
func Load(ctx context.Context, file *objfile.Mapped, search Search) (*Data, error) {
	s, err := readSections(ctx, file, "")
	if err != nil {
		return nil, err
	}
	d := &Data{code: file.Header().CodeRanges(), companions: newCompanions(file, search), release: file.Release}
	err = objfile.Guard(func() error {
		main := &object{sections: s}
		main.supplement, d.lost = d.companions.openSupplement(ctx)
		d.index(main)
		return ctx.Err()
	})
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close unmaps the companion files.
func (d *Data) Close() error { return d.companions.close() }

// index notes the addresses of each unit. Clang writes no .debug_aranges, and the roots are quick to read.
func (d *Data) index(o *object) {
	d.main = o
	var ranges rangeList
	// A sound file has fewer ranges than bytes. Units that all share one list could make a small file take hours.
	left := len(o.info) + len(o.ranges) + len(o.rnglists)
	d.lost = append(d.lost, o.readUnits(func(u *unit, root *entry) (err error) {
		if u.baseAddress, _, err = u.address(root[fieldLowPC]); err != nil {
			return err
		}
		if left < 0 {
			return errors.New("the units before it claim more ranges than the file holds")
		}
		if err := ranges.read(u, root); err != nil {
			return err
		}
		left -= len(ranges)
		ranges.dropDiscarded(d.code)
		if len(ranges) > 0 {
			u.code = slices.Clone(ranges)
			d.withCode = append(d.withCode, u)
		}
		return nil
	})...)
}

// readSections reads the sections whose names end in suffix, inflating them side by side.
func readSections(ctx context.Context, file *objfile.Mapped, suffix string) (sections, error) {
	var s sections
	group, ctx := errgroup.WithContext(ctx)
	for name, content := range map[string]*[]byte{
		"info" + suffix: &s.info, "abbrev" + suffix: &s.abbrev, "line" + suffix: &s.line,
		"str" + suffix: &s.str, "line_str" + suffix: &s.lineStr, "str_offsets" + suffix: &s.strOffsets,
		"addr" + suffix: &s.addr, "ranges" + suffix: &s.ranges, "rnglists" + suffix: &s.rnglists,
		"cu_index": &s.cuIndex,
	} {
		group.Go(func() error {
			return objfile.Guard(func() (err error) {
				*content, err = file.DWARF(ctx, name)
				return err
			})
		})
	}
	err := group.Wait()
	return s, err
}
