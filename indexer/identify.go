package indexer

import (
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile/elffile"
)

// Identify reads only the headers and notes of an executable, shared library or separate debug file.
func Identify(path string) (Info, error) {
	var info Info
	err := withHeaders(path, func(f *elffile.File) error {
		if err := checkLinked(f); err != nil {
			return err
		}
		info = describe(path, f)
		return nil
	})
	return info, err
}

// BuildID returns the build ID of an ELF file in hex, or "" if it has none.
// Unlike Identify it takes any type of file, such as the one that dwz makes.
func BuildID(path string) (string, error) {
	var id string
	err := withHeaders(path, func(f *elffile.File) error {
		id = f.BuildID()
		return nil
	})
	return id, err
}

// withHeaders lends an ELF file to use, without mapping it. Its errors name the file.
func withHeaders(path string, use func(*elffile.File) error) error {
	handle, err := regular.Open(path)
	if err != nil {
		return err
	}
	defer handle.Close()
	stat, err := handle.Stat()
	if err != nil {
		return err
	}
	f, err := elffile.Read(handle, stat.Size())
	if err == nil {
		err = use(f)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func checkLinked(f *elffile.File) error {
	switch f.Type {
	case elf.ET_EXEC, elf.ET_DYN:
		return nil
	case elf.ET_REL:
		return errors.New("an object file, whose code has no addresses yet; name the executable or shared library that it is linked into")
	case elf.ET_CORE:
		return errors.New("a core dump; name the executable or shared library")
	}
	return fmt.Errorf("an ELF file of type %v; name an executable, shared library or debug file", f.Type)
}

func describe(path string, f *elffile.File) Info {
	info := Info{
		Path:         path,
		BuildID:      f.BuildID(),
		HasBAT:       f.Section(".note.bolt_bat") != nil,
		Instrumented: f.Section(".bolt.instr.counters") != nil,
	}
	info.noteDebugInfo(f)
	info.DebugLink, info.DebugLinkCRC = f.DebugLink()
	if text, ok := f.BoltInfo(); ok {
		_, command, _ := strings.Cut(text, "command line:")
		info.Bolted, info.BoltCommand = true, strings.Trim(command, " \x00")
	}
	for _, p := range f.Segments {
		if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 {
			info.Segments = append(info.Segments, Segment{Offset: FileOffset(p.Off), Address: Address(p.Vaddr), Size: p.Filesz})
		}
	}
	info.HasCode = len(f.Sections) == 0 && len(info.Segments) > 0
	for i := range f.Sections {
		if s := &f.Sections[i]; s.IsCode() && s.Type != elf.SHT_NOBITS {
			info.HasCode = true
		}
	}
	return info
}

// noteDebugInfo adds what f has of the things that a separate debug file can supply.
func (i *Info) noteDebugInfo(f *elffile.File) {
	i.HasDWARF = i.HasDWARF || hasDWARF(f)
	i.HasSymtab = i.HasSymtab || f.SectionOfType(elf.SHT_SYMTAB) != nil || f.Section(".gnu_debugdata") != nil
	i.HasProbes = i.HasProbes || f.Section(".pseudo_probe") != nil
}

func hasDWARF(f *elffile.File) bool {
	s := f.DebugSection("info")
	return s != nil && s.Size > 0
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
