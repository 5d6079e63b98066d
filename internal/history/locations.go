package history

import (
	"encoding/binary"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/cursor"
)

// Locations are stored as a stream of varints. A file, function or scope is
// written out where it first occurs, and by its number after that.
const (
	none  = 0
	fresh = 1
	first = 2 // the number of the first one
)

type locationWriter struct {
	data      []byte
	files     map[indexer.File]uint64
	functions map[*indexer.Function]uint64
	scopes    map[*indexer.Scope]uint64
}

func encodeLocations(data []byte, locations []indexer.Location) []byte {
	w := locationWriter{data, map[indexer.File]uint64{}, map[*indexer.Function]uint64{}, map[*indexer.Scope]uint64{}}
	w.number(uint64(len(locations)))
	for _, l := range locations {
		w.position(l.Position)
		w.scope(l.Scope)
	}
	return w.data
}

func (w *locationWriter) number(n uint64) { w.data = binary.AppendUvarint(w.data, n) }

func (w *locationWriter) string(s string) {
	w.number(uint64(len(s)))
	w.data = append(w.data, s...)
}

// shared writes a value's number, or the first time the value itself.
func shared[K comparable](w *locationWriter, seen map[K]uint64, key K, write func()) {
	if n, ok := seen[key]; ok {
		w.number(n)
		return
	}
	w.number(fresh)
	write()
	seen[key] = uint64(len(seen)) + first
}

func (w *locationWriter) position(p indexer.Position) {
	w.file(p.File)
	w.number(uint64(p.Line))
	w.number(uint64(p.Column))
	w.number(uint64(p.Discriminator))
}

func (w *locationWriter) file(f *indexer.File) {
	if f == nil {
		w.number(none)
		return
	}
	shared(w, w.files, *f, func() {
		w.string(f.Path)
		w.string(f.MD5)
	})
}

func (w *locationWriter) scope(s *indexer.Scope) {
	if s == nil {
		w.number(none)
		return
	}
	shared(w, w.scopes, s, func() {
		w.scope(s.Parent)
		w.position(s.Call)
		shared(w, w.functions, s.Function, func() {
			w.string(s.Function.Symbol)
			w.file(s.Function.File)
			w.number(uint64(s.Function.Line))
		})
	})
}

type locationReader struct {
	*cursor.Cursor
	files     []*indexer.File
	functions []*indexer.Function
	scopes    []*indexer.Scope
}

func decodeLocations(c *cursor.Cursor) []indexer.Location {
	const smallest = 5 // bytes in a location
	r := locationReader{Cursor: c}
	locations := make([]indexer.Location, r.Count(r.ULEB(), smallest))
	for i := range locations {
		locations[i] = indexer.Location{Position: r.position(), Scope: r.scope()}
	}
	return locations
}

func (r *locationReader) string() string { return string(r.Bytes(r.ULEB())) }

func readShared[T any](r *locationReader, seen *[]*T, read func() *T) *T {
	switch n := r.ULEB(); {
	case n == fresh:
		value := read()
		*seen = append(*seen, value)
		return value
	case n >= first+uint64(len(*seen)):
		r.Fail("reference %d is to nothing", n)
	case n != none:
		return (*seen)[n-first]
	}
	return nil
}

func (r *locationReader) position() indexer.Position {
	return indexer.Position{File: r.file(), Line: uint32(r.ULEB()), Column: uint32(r.ULEB()), Discriminator: uint32(r.ULEB())}
}

func (r *locationReader) file() *indexer.File {
	return readShared(r, &r.files, func() *indexer.File { return &indexer.File{Path: r.string(), MD5: r.string()} })
}

func (r *locationReader) scope() *indexer.Scope {
	return readShared(r, &r.scopes, func() *indexer.Scope {
		return &indexer.Scope{Parent: r.scope(), Call: r.position(), Function: readShared(r, &r.functions, func() *indexer.Function {
			return &indexer.Function{Symbol: r.string(), File: r.file(), Line: uint32(r.ULEB())}
		})}
	})
}
