package symbolized

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// A stored tally has its long lists as varints, and then all the rest as a gob.
// The readers name no fields, so that they stop compiling when a type gains one.

// AppendBinary appends the tally without its locations.
func (t *Profile) AppendBinary(data []byte) ([]byte, error) {
	rest, e := *t, &encoder{slices.Grow(data, t.likelySize())}
	rest.Calls, rest.Stacks, rest.Symbols, rest.Inputs = nil, nil, nil, nil
	writeList(e, t.Calls, e.call)
	writeList(e, t.Stacks, e.stack)
	writeList(e, t.Symbols, func(b *SymbolCounts) {
		writeList(e, b.Sites, e.site)
		writeList(e, b.Jumps, e.jump)
		b = new(*b)
		b.Sites, b.Jumps, b.Locations = nil, nil, nil
		rest.Symbols = append(rest.Symbols, b)
	})
	writeList(e, t.Inputs, func(p Input) {
		writeList(e, p.Places, e.ref)
		p.Places = nil
		rest.Inputs = append(rest.Inputs, p)
	})
	out := bytes.NewBuffer(e.data)
	err := gob.NewEncoder(out).Encode((*plain)(&rest))
	return out.Bytes(), err
}

// likelySize is a generous guess, which spares a buffer of many megabytes from being copied as it grows.
func (t *Profile) likelySize() int {
	size := 12*len(t.Calls) + 64*len(t.Stacks)
	for _, b := range t.Symbols {
		size += 64 + 2*len(b.Symbol.Name) + 7*len(b.Sites) + 20*len(b.Jumps)
	}
	for _, p := range t.Inputs {
		size += 8 * len(p.Places)
	}
	return size
}

// UnmarshalBinary reads what AppendBinary wrote.
func (t *Profile) UnmarshalBinary(data []byte) error {
	d := decoder{new(cursor.New(data))}
	calls, stacks := readList(d, d.call), readList(d, d.stack)
	bodies := readList(d, func() *SymbolCounts { return &SymbolCounts{Sites: readList(d, d.site), Jumps: readList(d, d.jump)} })
	profiles := readList(d, func() Input { return Input{Places: readList(d, d.ref)} })
	if err := cmp.Or(d.Err(), gob.NewDecoder(bytes.NewReader(data[d.Offset():])).Decode((*plain)(t))); err != nil {
		return err
	}
	if len(t.Symbols) != len(bodies) || len(t.Inputs) != len(profiles) {
		return errors.New("the two parts of a stored tally disagree")
	}
	t.Calls, t.Stacks = calls, stacks
	for i, b := range bodies {
		t.Symbols[i].Sites, t.Symbols[i].Jumps = b.Sites, b.Jumps
	}
	for i, p := range profiles {
		t.Inputs[i].Places = p.Places
	}
	return nil
}

// A plain is a Profile without the methods that gob would call.
type plain Profile

type encoder struct{ data []byte }

func writeList[T any](e *encoder, list []T, write func(T)) {
	e.numbers(uint64(len(list)))
	for _, item := range list {
		write(item)
	}
}

func (e *encoder) numbers(numbers ...uint64) {
	for _, n := range numbers {
		e.data = binary.AppendUvarint(e.data, n)
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func (e *encoder) ref(r Ref) { e.numbers(uint64(r.Symbol), uint64(r.Site)) }

func (e *encoder) site(s Site) { e.numbers(s.Count, uint64(s.Offset), bit(s.Never), bit(s.Cold)) }

func (e *encoder) jump(j Jump) {
	e.numbers(uint64(j.Site))
	writeList(e, j.Edges, e.way)
	e.numbers(j.Mispredicted)
}

func (e *encoder) way(w Edge) {
	e.ref(w.To)
	e.numbers(w.Count, bit(w.Taken))
}

func (e *encoder) call(c Call) {
	e.ref(c.From)
	e.ref(c.To)
	e.numbers(c.Count)
}

func (e *encoder) stack(s Stack) {
	writeList(e, s.Frames, e.ref)
	e.numbers(s.Weight)
}

type decoder struct{ *cursor.Cursor }

func readList[T any](d decoder, read func() T) []T {
	n := d.Count(d.ULEB(), 1)
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = read()
	}
	return list
}

func (d decoder) bit() bool { return d.U8() != 0 }

func (d decoder) ref() Ref { return Ref{int32(d.ULEB()), int32(d.ULEB())} }

func (d decoder) site() Site { return Site{d.ULEB(), uint32(d.ULEB()), d.bit(), d.bit()} }

func (d decoder) jump() Jump { return Jump{int32(d.ULEB()), readList(d, d.way), d.ULEB()} }

func (d decoder) way() Edge { return Edge{d.ref(), d.ULEB(), d.bit()} }

func (d decoder) call() Call { return Call{d.ref(), d.ref(), d.ULEB()} }

func (d decoder) stack() Stack { return Stack{readList(d, d.ref), d.ULEB()} }
