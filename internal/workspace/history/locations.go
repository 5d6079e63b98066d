package history

import (
	"encoding/binary"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/scratch"
	"github.com/hotlens/hotlens/internal/base/slab"
)

// Locations are stored as a stream of varints. A file, function or scope is
// written out where it first occurs, and by its number after that. Scopes are numbered afresh from
// each outermost one, since one table of them all would not fit in the processor's cache. The texts, which
// for C++ are most of the bytes, come before the stream, so that a reader need not copy them.
const (
	none  = 0
	fresh = 1
	first = 2 // the number of the first one
)

// A location opens with what differs from the one before it.
const (
	newFile = 1 << iota
	newPoint
	newScope
)

type locationWriter struct {
	data      []byte
	texts     []string
	files     map[indexer.File]uint64
	fileAt    map[*indexer.File]uint64 // the same numbers, without hashing a path each time
	functions map[*indexer.Function]uint64
	scopes    map[*indexer.Scope]uint64
}

// encodeLocations encodes lists of locations as one, with room for some more bytes after them.
func encodeLocations(room int, lists ...[]indexer.Location) []byte {
	n, scopes := 0, 0 // the second is a guess
	for _, list := range lists {
		n += len(list)
		for i := 1; i < len(list); i++ {
			if list[i].Scope != list[i-1].Scope {
				scopes++
			}
		}
	}
	w := locationWriter{
		data:  make([]byte, 0, 4*n+16*scopes),
		files: map[indexer.File]uint64{}, fileAt: map[*indexer.File]uint64{nil: none},
		functions: make(map[*indexer.Function]uint64, scopes/2), scopes: map[*indexer.Scope]uint64{},
	}
	w.number(uint64(n))
	var previous indexer.Location
	for _, list := range lists {
		for _, l := range list {
			w.location(l, previous)
			previous = l
		}
	}
	size := 0
	for _, text := range w.texts {
		size += len(text)
	}
	data := binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen64+size+len(w.data)+room), uint64(size))
	for _, text := range w.texts {
		data = append(data, text...)
	}
	return append(data, w.data...)
}

func (w *locationWriter) location(l, previous indexer.Location) {
	var changes byte
	if l.File != previous.File {
		changes |= newFile
	}
	if l.Line != previous.Line || l.Column != previous.Column || l.Discriminator != previous.Discriminator {
		changes |= newPoint
	}
	if l.Scope != previous.Scope {
		changes |= newScope
	}
	w.data = append(w.data, changes)
	if changes&newFile != 0 {
		w.file(l.File)
	}
	if changes&newPoint != 0 {
		w.point(l.Position)
	}
	if changes&newScope != 0 {
		w.scope(l.Scope)
	}
}

func (w *locationWriter) number(n uint64) { w.data = binary.AppendUvarint(w.data, n) }

func (w *locationWriter) string(s string) {
	w.number(uint64(len(s)))
	w.texts = append(w.texts, s)
}

// shared writes a value's number, or the first time the value itself.
func shared[K comparable](w *locationWriter, seen *map[K]uint64, key K, write func()) {
	if n, ok := (*seen)[key]; ok {
		w.number(n)
		return
	}
	w.number(fresh)
	write()
	(*seen)[key] = uint64(len(*seen)) + first
}

func (w *locationWriter) point(p indexer.Position) {
	w.number(uint64(p.Line))
	w.number(uint64(p.Column))
	w.number(uint64(p.Discriminator))
}

func (w *locationWriter) file(f *indexer.File) {
	if n, ok := w.fileAt[f]; ok {
		w.number(n)
		return
	}
	shared(w, &w.files, *f, func() {
		w.string(f.Path)
		w.string(f.MD5)
	})
	w.fileAt[f] = w.files[*f]
}

func (w *locationWriter) scope(s *indexer.Scope) {
	if s == nil {
		w.number(none)
		return
	}
	shared(w, &w.scopes, s, func() {
		if w.scope(s.Parent); s.Parent == nil {
			w.scopes = scratch.Emptied(w.scopes)
		}
		w.file(s.Call.File)
		w.point(s.Call)
		shared(w, &w.functions, s.Function, func() {
			w.string(s.Function.Symbol)
			w.file(s.Function.File)
			w.number(uint64(s.Function.Line))
			w.file(s.Function.ClassFile)
			w.number(uint64(s.Function.ClassLine))
		})
	})
}

type locationReader struct {
	*cursor.Cursor
	texts     string // those that are yet to be read
	files     []*indexer.File
	functions []*indexer.Function
	scopes    []*indexer.Scope
	depth     int // of the scope that is being read

	scopeSlab    slab.Slab[indexer.Scope]
	functionSlab slab.Slab[indexer.Function]
}

// maxDepth is above the nesting that the indexer accepts.
const maxDepth = 1 << 14

func decodeLocations(c *cursor.Cursor) []indexer.Location {
	r := locationReader{Cursor: c, texts: asString(c.Bytes(c.ULEB()))}
	locations := make([]indexer.Location, r.Count(r.ULEB(), 1))
	var l indexer.Location
	for i := range locations {
		changes := r.U8()
		if changes&newFile != 0 {
			l.File = r.file()
		}
		if changes&newPoint != 0 {
			l.Position = r.pointIn(l.File)
		}
		if changes&newScope != 0 {
			l.Scope = r.scope()
		}
		locations[i] = l
	}
	return locations
}

func (r *locationReader) string() (text string) {
	size := r.ULEB()
	if size > uint64(len(r.texts)) {
		r.Fail("the texts end too early")
		return ""
	}
	text, r.texts = r.texts[:size], r.texts[size:]
	return text
}

func readShared[T any](r *locationReader, seen *[]*T, read func() *T) *T {
	switch n := r.ULEB(); {
	case n == fresh:
		value := read()
		if len(*seen) == cap(*seen) {
			*seen = slices.Grow(*seen, len(*seen))
		}
		*seen = append(*seen, value)
		return value
	case n >= first+uint64(len(*seen)):
		r.Fail("reference %d is to nothing", n)
	case n != none:
		return (*seen)[n-first]
	}
	return nil
}

func (r *locationReader) pointIn(file *indexer.File) indexer.Position {
	return indexer.Position{File: file, Line: uint32(r.ULEB()), Column: uint32(r.ULEB()), Discriminator: uint32(r.ULEB())}
}

func (r *locationReader) file() *indexer.File {
	return readShared(r, &r.files, func() *indexer.File { return &indexer.File{Path: r.string(), MD5: r.string()} })
}

func (r *locationReader) scope() *indexer.Scope {
	return readShared(r, &r.scopes, func() *indexer.Scope {
		r.depth++
		if r.depth > maxDepth {
			r.Fail("scopes are nested too deeply")
		}
		scope := indexer.Scope{Parent: r.scope(), Call: r.pointIn(r.file()), Function: r.function()}
		r.depth--
		if scope.Parent == nil {
			r.scopes = r.scopes[:0]
		}
		if scope.Function == nil {
			r.Fail("a scope has no function")
		}
		return r.scopeSlab.Add(scope)
	})
}

func (r *locationReader) function() *indexer.Function {
	return readShared(r, &r.functions, func() *indexer.Function {
		return r.functionSlab.Add(indexer.Function{Symbol: r.string(), File: r.file(), Line: uint32(r.ULEB()), ClassFile: r.file(), ClassLine: uint32(r.ULEB())})
	})
}
