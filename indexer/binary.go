package indexer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hotlens/hotlens/indexer/internal/dwarf"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/objfile/pclntab"
)

// Options say where the debug info is that a binary does not hold itself.
type Options struct {
	// DebugFile is a separate debug file. It supplies the DWARF, and the symbols if the binary is stripped.
	DebugFile string
	// Find, if set, returns further paths to try for a companion, after the
	// recorded one and those beside the binary. Calls do not overlap.
	Find func(Companion) []string
	// BuildID chooses among the slices of a universal file.
	BuildID string
}

// A Companion is a file that debug info refers to: a .dwo file, a .dwp package, dwz's common file, or an object file of a debug map.
type Companion struct {
	Name    string // as recorded; for a package, the binary's base name and ".dwp"
	BuildID string // in hex, for dwz's file only
}

// A Binary is an open ELF or Mach-O file. Its methods are safe for concurrent use, but for
// Close. They fail if the file is overwritten, and nothing they return refers to it.
type Binary struct {
	file       *objfile.Mapped
	debug      *objfile.Mapped // file itself if there is no separate one
	find       func(Companion) []string
	info       Info
	symbols    *Symbols
	goTable    *pclntab.Table     // only if DWARF or symbols are lacking
	debugMap   *debugMap          // only if DWARF is lacking
	jumpTables map[Address]uint32 // their size, by function
	image      lazyImage
	exceptions lazyTables

	loading sync.Mutex
	dwarf   *dwarf.Data
}

// Open maps an executable, shared library or separate debug file, and reads its symbols.
func Open(path string, o Options) (*Binary, error) {
	file, err := formats.MapSlice(path, o.BuildID)
	if err != nil {
		return nil, err
	}
	b := &Binary{file: file, debug: file, find: o.Find}
	if o.DebugFile != "" {
		if b.debug, err = formats.MapSlice(o.DebugFile, file.Header().BuildID); err != nil {
			file.Close()
			return nil, err
		}
	}
	if err := b.read(b.file, b.load); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Binary) load() error {
	if err := b.file.CheckLinked(); err != nil {
		return err
	}
	b.info = describe(b.file.Path, b.file.File)
	if id := b.debug.Header().BuildID; id != "" && b.info.BuildID != "" && id != b.info.BuildID {
		return fmt.Errorf("its build ID is %s, but that of %s is %s; use the debug file of this build", b.info.BuildID, b.debug.Path, id)
	}
	b.info.noteDebugInfo(b.debug.File)
	if err := b.loadDebugMap(); err != nil {
		return err
	}
	functions, err := b.symbolFile().Functions()
	if err != nil {
		return err
	}
	b.jumpTables = jumpTablesOf(functions)
	functions = b.withGoFunctions(functions)
	stubs, err := b.file.Stubs(functions)
	b.symbols = newSymbols(append(functions, stubs...))
	return err
}

// symbolFile returns the debug file if only that has the full symbol table, and otherwise the binary.
func (b *Binary) symbolFile() *objfile.Mapped {
	if b.file.Header().Symbols != objfile.AllSymbols && b.debug.Header().Symbols == objfile.AllSymbols {
		return b.debug
	}
	return b.file
}

// Close unmaps the binary.
func (b *Binary) Close() error {
	err := b.file.Close()
	if b.debug != b.file {
		err = errors.Join(err, b.debug.Close())
	}
	if b.dwarf != nil {
		err = errors.Join(err, b.dwarf.Close())
		b.dwarf = nil
	}
	return err
}

// Info is like Identify, but counts what the debug file supplies.
func (b *Binary) Info() Info { return b.info }

// Symbols returns the binary's functions.
func (b *Binary) Symbols() *Symbols { return b.symbols }

// Section returns a copy of a section of the binary, or else of its debug file. It is nil if neither has one.
func (b *Binary) Section(name string) ([]byte, error) {
	f := b.file
	if f.Section(name) == nil {
		f = b.debug
	}
	var data []byte
	err := b.read(f, func() error {
		mapped, err := f.Content(context.Background(), name)
		data = bytes.Clone(mapped)
		return err
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// code returns the mapped instructions of a symbol. Read them only within b.read.
func (b *Binary) code(s Symbol) ([]byte, error) {
	if !b.info.HasCode {
		return nil, fmt.Errorf("%s holds debug info but no code; name the binary too", b.info.Path)
	}
	for _, segment := range b.info.Segments {
		if at := uint64(s.Address - segment.Address); s.Address >= segment.Address && at < segment.Size {
			code, err := b.file.Bytes(uint64(segment.Offset)+at, min(s.Size, segment.Size-at))
			if err != nil {
				return nil, fmt.Errorf("%s: the code of %s: %w", b.info.Path, s.Name, err)
			}
			return code, nil
		}
	}
	return nil, fmt.Errorf("%s: %s at %#x is in no executable segment", b.info.Path, s.Name, s.Address)
}

// read runs a function that reads mapped bytes, and turns a fault into an error that names f.
// It also fails if what was read may be a mix of two builds.
func (b *Binary) read(f *objfile.Mapped, read func() error) error {
	err := objfile.Guard(read)
	changed := b.file.Unchanged()
	if changed == nil && b.debug != b.file {
		changed = b.debug.Unchanged()
	}
	if changed != nil {
		return changed
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	return nil
}
