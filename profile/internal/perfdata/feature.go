package perfdata

import (
	"encoding/hex"
	"math/bits"
	"strings"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

const (
	featureBuildIDs   = 2
	featureMachine    = 6
	featureEventNames = 12
	featureDirectory  = 24
)

// readFeatures reads the sections that follow the records, one for each set bit.
func (f *File) readFeatures(present uint64) error {
	if present&(1<<featureDirectory) != 0 {
		return fault(Unsupported, 0, "perf record --threads has spread the samples over the other files of this folder")
	}
	end := f.data.offset + f.data.size
	table, err := f.read(section{end, 16 * uint64(bits.OnesCount64(present))}, "the table that follows the records")
	if err != nil {
		return err
	}
	for ; present != 0; present &= present - 1 {
		feature, s := uint64(bits.TrailingZeros64(present)), readSection(table)
		if feature != featureBuildIDs && feature != featureMachine && feature != featureEventNames {
			end = max(end, s.offset+s.size)
			continue
		}
		c, err := f.read(s, "the build IDs or the names of the events")
		if err != nil {
			return err
		}
		f.feature(feature, c)
		if c.Err() != nil { // the samples can do without it
			f.BadFeature = fault(Damaged, int64(s.offset), "the build IDs or the names of the events are damaged")
		}
	}
	_, err = f.read(section{end - 1, 1}, "the description of the recording")
	return err
}

func (f *File) feature(feature uint64, c *cursor.Cursor) {
	switch feature {
	case featureBuildIDs:
		for c.Len() > 0 {
			c.Skip(4)
			misc, size := c.U16(), c.U16()
			entry := cursor.New(c.Bytes(uint64(size) - recordHeaderSize))
			f.buildID(misc, &entry)
			if entry.Err() != nil {
				c.Fail("a build ID is cut")
			}
		}
	case featureMachine:
		f.Machine = text(c.Bytes(uint64(c.U32())))
	case featureEventNames:
		count, attrSize := c.U32(), c.U32()
		for i := range c.Count(uint64(count), 8) {
			c.Skip(uint64(attrSize))
			ids := c.U32()
			name := text(c.Bytes(uint64(c.U32())))
			c.Skip(8 * uint64(ids))
			if i < len(f.Events) && name != "" {
				f.Events[i].Name = name
			}
		}
	}
}

const maxBuildIDSize = 20

func (f *File) buildID(misc uint16, c *cursor.Cursor) {
	c.Skip(4) // pid
	id, size := c.Bytes(maxBuildIDSize), c.U8()
	c.Skip(3)
	if misc&miscBuildIDSize != 0 {
		id = id[:min(int(size), len(id))]
	}
	if path, mode := text(c.Rest()), misc&miscMode; mode != modeGuestKernel && mode != modeGuestUser {
		f.buildIDs[path] = spellBuildID(id)
	}
}

// spellBuildID returns "" for the zeros that stand for no ID.
func spellBuildID(id []byte) string {
	if s := hex.EncodeToString(id); strings.Trim(s, "0") != "" {
		return s
	}
	return ""
}
