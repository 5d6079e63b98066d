package machofile

import (
	"cmp"
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	// MagicSize is how much of a file Recognizes needs.
	MagicSize = 8

	magicUniversal64 = macho.MagicFat + 1
	// maxSlices tells a universal file from a Java class, which has the same magic number and then a version of 45 or more.
	maxSlices = 32
)

// Recognizes reports whether a file that begins with head is Mach-O or universal.
func Recognizes(head []byte) bool {
	return isUniversal(head) || len(head) >= MagicSize && slices.Contains([]uint32{macho.Magic32, macho.Magic64}, binary.LittleEndian.Uint32(head))
}

func isUniversal(head []byte) bool {
	return len(head) >= MagicSize && binary.BigEndian.Uint32(head[4:]) <= maxSlices &&
		slices.Contains([]uint32{macho.MagicFat, magicUniversal64}, binary.BigEndian.Uint32(head))
}

// IsLinked reports whether a file that begins with head may be a 64-bit program, library or dSYM.
func IsLinked(head []byte) bool {
	return isUniversal(head) || len(head) >= headerSize &&
		binary.LittleEndian.Uint32(head) == macho.Magic64 && isLinked(macho.Type(binary.LittleEndian.Uint32(head[12:])))
}

// Parse reads the load commands of a Mach-O file, or of each 64-bit slice of
// a universal one. Those for ARM come first, since that is what most Macs run.
func Parse(source *objfile.Source) ([]objfile.File, error) {
	parts, err := readSlices(source)
	if err != nil {
		return nil, err
	}
	var files []objfile.File
	for _, part := range parts {
		f, err := parse(source, part.extent)
		if err != nil && part.isSlice() {
			return nil, fmt.Errorf("its %v slice: %w", part.cpu, err)
		} else if err != nil {
			return nil, err
		}
		if part.isSlice() {
			f.header.Slice = part.cpu.String()
		}
		files = append(files, f)
	}
	return files, nil
}

// A slice is what a universal file holds for one processor.
type slice struct {
	extent
	cpu cpu
}

func (s slice) isSlice() bool { return s.cpu != cpu{} }

// readSlices returns the 64-bit slices of a universal file. Any other file comes back whole, without a cpu.
func readSlices(source *objfile.Source) ([]slice, error) {
	const is64Bit = 1 << 24
	head, _ := source.Bytes(0, MagicSize) // a shorter file is not universal
	if !isUniversal(head) {
		return []slice{{extent: extent{0, source.Size()}}}, nil
	}
	be := binary.BigEndian
	wide, entrySize := be.Uint32(head) == magicUniversal64, 20
	if wide {
		entrySize = 32
	}
	table, err := source.Bytes(MagicSize, uint64(be.Uint32(head[4:]))*uint64(entrySize))
	if err != nil {
		return nil, fmt.Errorf("the table of slices: %w", err)
	}
	var found []slice
	for entry := range slices.Chunk(table, entrySize) {
		s := slice{extent{uint64(be.Uint32(entry[8:])), uint64(be.Uint32(entry[12:]))}, readCPU(be.Uint32(entry), be.Uint32(entry[4:]))}
		if wide {
			s.extent = extent{be.Uint64(entry[8:]), be.Uint64(entry[16:])}
		}
		if s.offset > source.Size() || s.size > source.Size()-s.offset {
			return nil, damaged("its %v slice runs past the end at byte %d", s.cpu, source.Size())
		}
		if s.cpu.kind&is64Bit != 0 {
			found = append(found, s)
		}
	}
	if len(found) == 0 {
		return nil, errors.New("a universal file with no 64-bit slice; only those can be read")
	}
	slices.SortStableFunc(found, func(a, b slice) int {
		return cmp.Or(order.TrueFirst(a.cpu.kind == macho.CpuArm64, b.cpu.kind == macho.CpuArm64), cmp.Compare(a.cpu.variant, b.cpu.variant))
	})
	return found, nil
}
