package indexer

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/objfile/pclntab"
)

// Identify reads only the headers and notes of an executable, shared library or separate debug file.
// Of a universal file it describes the likeliest slice.
func Identify(path string) (Info, error) {
	var info Info
	err := withHeaders(path, func(files []objfile.File) error {
		var all []Info
		for _, f := range files {
			if err := f.CheckLinked(); err != nil {
				return err
			}
			all = append(all, describe(path, f))
		}
		if info = all[0]; info.Slice != "" {
			info.Slices = all
		}
		return nil
	})
	return info, err
}

// Select returns the slice of a universal file that has a name or a build ID. If there is none, it returns i.
func (i Info) Select(nameOrBuildID string) Info {
	for _, s := range i.Slices {
		if s.Slice == nameOrBuildID || strings.EqualFold(s.BuildID, nameOrBuildID) {
			s.Slices = i.Slices
			return s
		}
	}
	return i
}

// BuildID returns the build ID of an ELF file, or the UUID of a Mach-O file, in hex, or "" if it has none.
// Unlike Identify it takes any type of file, such as the one that dwz makes.
func BuildID(path string) (string, error) {
	var id string
	err := withHeaders(path, func(files []objfile.File) error {
		id = files[0].Header().BuildID
		return nil
	})
	return id, err
}

// withHeaders calls use with an object file, or the slices of one, open but not mapped. Its errors name the file.
func withHeaders(path string, use func([]objfile.File) error) error {
	handle, err := regular.Open(path)
	if err != nil {
		return err
	}
	defer handle.Close()
	stat, err := handle.Stat()
	if err != nil {
		return err
	}
	files, err := formats.ParseAll(objfile.FromReader(handle, stat.Size()))
	if err == nil {
		err = use(files)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func describe(path string, f objfile.File) Info {
	h := f.Header()
	_, boltCommand, _ := strings.Cut(h.BoltInfo, "command line:")
	info := Info{
		Path:         path,
		BuildID:      h.BuildID,
		MachO:        h.MachO,
		Slice:        h.Slice,
		DebugLink:    h.DebugLink,
		DebugLinkCRC: h.DebugLinkCRC,
		HasCode:      h.HasCode,
		HasBAT:       f.Section(".note.bolt_bat") != nil,
		Bolted:       h.Bolted,
		BoltCommand:  strings.Trim(boltCommand, " \x00"),
		HasGoTable:   pclntab.Section(f) != nil,
		ImageBase:    Address(h.ImageBase),
		Instrumented: f.Section(".bolt.instr.counters") != nil,
	}
	info.noteDebugInfo(f)
	for _, s := range h.CodeSegments {
		info.Segments = append(info.Segments, Segment{Offset: FileOffset(s.Offset), Address: Address(s.Address), Size: s.Size})
	}
	return info
}

// noteDebugInfo records which of DWARF, symbols and probes f supplies.
func (i *Info) noteDebugInfo(f objfile.File) {
	i.HasDWARF = i.HasDWARF || f.Header().HasDWARF
	i.HasSymtab = i.HasSymtab || f.Header().Symbols != objfile.ExportedSymbols
	i.HasProbes = i.HasProbes || f.Section(".pseudo_probe") != nil
}

// AddressOf returns the address at which the code at a file offset is loaded.
func (i Info) AddressOf(offset FileOffset) (Address, bool) {
	for _, s := range i.Segments {
		if offset >= s.Offset && uint64(offset-s.Offset) < s.Size {
			return s.Address + Address(offset-s.Offset), true
		}
	}
	return 0, false
}
