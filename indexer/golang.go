package indexer

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/pclntab"
)

// HasLines reports whether Locate has anything to go by: DWARF, a debug map, or the table of a Go program.
func (i Info) HasLines() bool { return i.HasDWARF || i.HasDebugMap || i.HasGoTable }

// withGoFunctions adds the functions of a stripped Go program to those that it exports.
func (b *Binary) withGoFunctions(exported []objfile.Symbol) []objfile.Symbol {
	if !b.info.HasGoTable || b.info.HasDWARF && b.info.HasSymtab {
		return exported
	}
	var err error
	if b.goTable, err = pclntab.Read(b.file); err != nil {
		b.info.HasGoTable = false // then it is like any other program without debug info
		return exported
	}
	if b.info.HasSymtab {
		return exported
	}
	return append(b.goTable.Functions(), exported...)
}

// locateInGoTable is Locate for a Go program without DWARF.
func (b *Binary) locateInGoTable(ctx context.Context, addresses []Address, into []Location) error {
	l := goLocator{files: map[string]*File{"": nil}, functions: map[Function]*Function{}}
	return b.read(b.file, func() error {
		var f *pclntab.Function
		for i := 0; i < len(addresses) && ctx.Err() == nil; i++ {
			address := uint64(addresses[i])
			if f == nil || address >= f.End {
				if f = b.goTable.FunctionAt(address); f == nil {
					continue
				}
				l.scopes, l.startsIn = map[int]*Scope{}, f.File()
			}
			into[i] = l.locate(f.Frames(address))
		}
		return nil
	})
}

// A goLocator interns the files, functions and scopes of one batch.
type goLocator struct {
	files     map[string]*File
	functions map[Function]*Function

	// For the function that is being read.
	scopes   map[int]*Scope // by Frame.Call
	startsIn string
}

func (l *goLocator) locate(frames []pclntab.Frame) (location Location) {
	for _, frame := range slices.Backward(frames) {
		scope := l.scopes[frame.Call]
		if scope == nil {
			scope = &Scope{Function: l.function(frame), Parent: location.Scope, Call: location.Position}
			l.scopes[frame.Call] = scope
		}
		location = Location{Position{File: l.file(frame.File), Line: frame.Line}, scope}
	}
	return location
}

// function returns a frame's function. The table does not say which file declares an
// inlined one, but only a line directive makes that differ from the file of its code.
func (l *goLocator) function(frame pclntab.Frame) *Function {
	if frame.Call < 0 {
		frame.File = l.startsIn
	}
	f := Function{Symbol: frame.Function, File: l.file(frame.File), Line: frame.StartLine}
	l.functions[f] = cmp.Or(l.functions[f], &f)
	return l.functions[f]
}

func (l *goLocator) file(name string) *File {
	file, ok := l.files[name]
	if !ok {
		file = &File{Path: path.Clean(name)}
		l.files[name] = file
	}
	return file
}
