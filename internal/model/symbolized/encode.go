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

// A stored profile has its long lists as varints, since gob is slow on millions of
// small structs, and then all the rest as a gob.
// The readers name no fields, so that they stop compiling when a type gains one.

// AppendBinary appends the profile without its locations, modules and sources.
func (p *Profile) AppendBinary(data []byte) ([]byte, error) {
	e := &encoder{slices.Grow(data, p.LikelySize())}
	rest := remainder{p.Metric, p.SampleCount, nil, nil, p.Unresolved, p.Accesses, p.Unattributed, p.Labels}
	writeList(e, p.Calls, e.call)
	writeList(e, p.Stacks, e.stack)
	writeList(e, p.Samples, e.sample)
	writeList(e, p.Symbols, func(b *SymbolCounts) {
		writeList(e, b.Sites, e.site)
		writeList(e, b.Jumps, e.jump)
		b = new(*b)
		b.Sites, b.Jumps, b.Locations = nil, nil, nil
		rest.Symbols = append(rest.Symbols, b)
	})
	writeList(e, p.Inputs, func(in Input) {
		writeList(e, in.Places, e.ref)
		in.Places = nil
		rest.Inputs = append(rest.Inputs, in)
	})
	out := bytes.NewBuffer(e.data)
	err := gob.NewEncoder(out).Encode(rest)
	return out.Bytes(), err
}

// LikelySize is a generous guess at what AppendBinary adds, which spares a buffer of many megabytes from being copied as it grows.
func (p *Profile) LikelySize() int {
	size := 12*len(p.Calls) + 16*len(p.Stacks) + 12*len(p.Samples)
	for _, s := range p.Stacks {
		size += 4 * len(s.Frames)
	}
	for _, b := range p.Symbols {
		size += 64 + 2*len(b.Symbol.Name) + 5*len(b.Sites) + 20*len(b.Jumps)
	}
	for _, in := range p.Inputs {
		size += 8 * len(in.Places)
	}
	return size
}

// UnmarshalBinary reads what AppendBinary wrote.
func (p *Profile) UnmarshalBinary(data []byte) error {
	d := decoder{new(cursor.New(data))}
	calls, stacks, samples := readList(d, d.call), readList(d, d.stack), readList(d, d.sample)
	symbols := readList(d, func() *SymbolCounts { return &SymbolCounts{Sites: readList(d, d.site), Jumps: readList(d, d.jump)} })
	inputs := readList(d, func() Input { return Input{Places: readList(d, d.ref)} })
	var rest remainder
	if err := cmp.Or(d.Err(), gob.NewDecoder(bytes.NewReader(data[d.Offset():])).Decode(&rest)); err != nil {
		return err
	}
	if len(rest.Symbols) != len(symbols) || len(rest.Inputs) != len(inputs) {
		return errors.New("the two parts of a stored profile disagree")
	}
	*p = Profile{
		rest.Metric, rest.SampleCount, rest.Inputs,
		rest.Symbols, rest.Unresolved, calls, rest.Accesses, rest.Unattributed,
		stacks, samples, rest.Labels,
		nil, nil,
	}
	for i, b := range symbols {
		p.Symbols[i].Sites, p.Symbols[i].Jumps = b.Sites, b.Jumps
	}
	for i, in := range inputs {
		p.Inputs[i].Places = in.Places
	}
	return nil
}

// A remainder is what is stored of a Profile besides its long lists.
type remainder struct {
	Metric       Metric
	SampleCount  uint64
	Inputs       []Input
	Symbols      []*SymbolCounts
	Unresolved   []Unresolved
	Accesses     []Access
	Unattributed map[Reason]uint64
	Labels       []Labels
}

type encoder struct{ data []byte }

func writeList[T any](e *encoder, list []T, write func(T)) {
	e.numbers(uint64(len(list)))
	for _, item := range list {
		write(item)
	}
}

func (e *encoder) numbers(numbers ...uint64) {
	data := e.data
	for _, n := range numbers {
		data = binary.AppendUvarint(data, n)
	}
	e.data = data
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func (e *encoder) ref(r Ref) { e.numbers(uint64(r.Symbol), uint64(r.Site)) }

func (e *encoder) site(s Site) {
	marks := bit(s.Never) | bit(s.Cold)<<1 | bit(s.Unoptimized)<<2 | bit(s.UnknownCall)<<3
	e.data = append(binary.AppendUvarint(binary.AppendUvarint(e.data, s.Count), uint64(s.Offset)), byte(marks))
}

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
	e.numbers(s.Weight, uint64(s.End))
}

func (e *encoder) sample(s Sample) {
	e.numbers(uint64(s.Stack), uint64(s.Labels), uint64(s.Slice), uint64(s.Count), s.Weight)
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

func (d decoder) site() Site {
	count, offset, marks := d.ULEB(), d.u32(), d.U8()
	return Site{count, offset, marks&1 != 0, marks&2 != 0, marks&4 != 0, marks&8 != 0}
}

func (d decoder) jump() Jump { return Jump{int32(d.ULEB()), readList(d, d.way), d.ULEB()} }

func (d decoder) way() Edge { return Edge{d.ref(), d.ULEB(), d.bit()} }

func (d decoder) call() Call { return Call{d.ref(), d.ref(), d.ULEB()} }

func (d decoder) stack() Stack { return Stack{readList(d, d.ref), d.ULEB(), StackEnd(d.U8())} }

func (d decoder) u32() uint32 { return uint32(d.ULEB()) }

func (d decoder) sample() Sample { return Sample{d.u32(), d.u32(), d.u32(), d.u32(), d.ULEB()} }
