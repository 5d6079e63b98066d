package dwarf

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A dwp is a package of .dwo files.
type dwp struct {
	sections
	path    string
	release func([]byte)
	err     error // why it cannot be used
}

func (c *companions) openPackages(paths []string) []*dwp {
	var packages []*dwp
	for _, path := range paths {
		p := &dwp{path: path}
		file, err := open(path, func(file *objfile.Mapped) (err error) {
			p.sections, err = readSections(context.Background(), file, ".dwo")
			return err
		})
		p.err = err
		if err == nil {
			p.release = file.Release
			c.keep(file)
		}
		packages = append(packages, p)
	}
	return packages
}

func inPackages(packages []*dwp, skeleton *unit, failure *firstFailure) (split *unit, done func(error) error) {
	for _, p := range packages {
		if p.err != nil {
			failure.note(p.err)
			continue
		}
		s, err := p.unitSections(skeleton.id)
		if err == nil {
			split, err = join(skeleton, s)
		}
		if err == nil {
			return split, func(err error) error {
				p.release(s.info)
				return inFile(p.path, err)
			}
		}
		failure.note(inFile(p.path, err))
	}
	return nil, nil
}

// The columns of a package's index. Column 8 has another meaning before version 5, where no unit needs range lists.
const (
	columnInfo       = 1
	columnAbbrev     = 3
	columnStrOffsets = 6
	columnRnglists   = 8
)

// unitSections returns the parts of the package's sections that belong to one unit.
func (p *dwp) unitSections(id uint64) (sections, error) {
	c := cursor.New(p.cuIndex)
	version := uint16(c.U32())
	columns, units, slots := uint64(c.U32()), uint64(c.U32()), uint64(c.U32())
	ids, rows := c.Bytes(8*slots), c.Bytes(4*slots)
	kinds := cursor.New(c.Bytes(4 * columns))
	offsets, sizes := c.Bytes(element(0, units*columns, 4)), c.Bytes(element(0, units*columns, 4))
	if c.Err() != nil {
		return sections{}, inSection(".debug_cu_index", c.Err())
	}
	row := findRow(ids, rows, id)
	if row == 0 || row > units {
		return sections{}, errOtherBuild
	}
	s := sections{str: p.str}
	offset, size := cursorAt(offsets, 4*(row-1)*columns), cursorAt(sizes, 4*(row-1)*columns)
	var err error
	for range columns {
		kind, start, length := kinds.U32(), offset.U32(), size.U32()
		cut := func(section []byte) []byte {
			part := cursorAt(section, uint64(start))
			data := part.Bytes(uint64(length))
			if part.Err() != nil {
				err = errors.New(".debug_cu_index points past the end of a section")
			}
			return data
		}
		switch {
		case kind == columnInfo:
			s.info = cut(p.info)
		case kind == columnAbbrev:
			s.abbrev = cut(p.abbrev)
		case kind == columnStrOffsets:
			s.strOffsets = cut(p.strOffsets)
		case kind == columnRnglists && version >= 5:
			s.rnglists = cut(p.rnglists)
		}
	}
	return s, err
}

// findRow looks an ID up in a package's hash table. Rows count from 1.
func findRow(ids, rows []byte, id uint64) uint64 {
	slots := uint64(len(ids) / 8)
	mask := slots - 1
	slot, stride := id&mask, id>>32&mask|1
	for range slots {
		row := binary.LittleEndian.Uint32(rows[4*slot:])
		if row == 0 || binary.LittleEndian.Uint64(ids[8*slot:]) == id {
			return uint64(row)
		}
		slot = (slot + stride) & mask
	}
	return 0
}
