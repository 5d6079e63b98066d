package dwarf

import (
	"context"
	"slices"
)

// None is the index of no scope.
const None = -1

// A Position is a point in source.
type Position struct {
	File                        *File
	Line, Column, Discriminator uint32
}

// A Scope is a subprogram or an inlined call.
type Scope struct {
	Function int32
	Parent   int32 // always an earlier scope, or None
	Call     Position
}

// A Location is the answer for one address.
type Location struct {
	Index int // of the address in the query
	Position
	Scope int32
}

// Answers are the locations in one unit. Scopes and functions are referred to by index.
type Answers struct {
	Locations []Location
	Scopes    []Scope
	Functions []Function
}

// Locate finds the source of addresses, which are ascending and distinct. It passes each
// unit's answers to deliver, one call at a time and in no fixed order; they are valid only during the call.
// It returns an error for each unit or file that could not be read.
func (d *Data) Locate(ctx context.Context, addresses []uint64, deliver func(*Answers)) (lost []error, err error) {
	units, shares := d.divide(addresses)
	return d.each(ctx, units, func() task {
		l := &locator{functionAt: map[reference]int32{}}
		return func(ctx context.Context, r *reader, i int) error {
			l.reset(r, addresses, shares[i])
			return l.locate(ctx, units[i], deliver)
		}
	})
}

// divide returns the units that hold addresses, and the indexes of those that
// each holds. Of several units with a copy of one inline function, the first gets it.
func (d *Data) divide(addresses []uint64) (units []*unit, shares [][]int) {
	taken := make([]bool, len(addresses))
	all := make([]int, 0, len(addresses))
	for _, u := range d.withCode {
		start := len(all)
		for _, r := range u.code {
			i, _ := slices.BinarySearch(addresses, r.Start)
			for ; i < len(addresses) && addresses[i] < r.End; i++ {
				if !taken[i] {
					taken[i] = true
					all = append(all, i)
				}
			}
		}
		if share := all[start:]; len(share) > 0 {
			slices.Sort(share)
			units = append(units, u)
			shares = append(shares, share)
		}
	}
	return units, shares
}

// A locator answers for one unit at a time.
type locator struct {
	*reader
	Answers
	addresses  []uint64 // parallel to Locations, as are the next two
	rows       []row
	outermost  []int32 // the scope of the subprogram that holds the address
	settled    int32   // the scopes below this are those of an earlier walk, and keep their addresses
	functionAt map[reference]int32
	pending    []pendingScope // parallel to the walker's open frames
}

// A pendingScope describes an open frame. It becomes a Scope only if a wanted address is in the frame.
type pendingScope struct {
	origin                      reference
	file                        value
	line, column, discriminator uint32
	scope                       int32
	subprogram                  int // the index of the frame that it is inlined into, or its own
	first, end                  int // for a subprogram, the indexes between which its addresses lie
}

func (l *locator) reset(r *reader, addresses []uint64, share []int) {
	l.reader, l.settled = r, 0
	n := len(share)
	l.Answers = Answers{slices.Grow(l.Locations[:0], n), l.Scopes[:0], l.Functions[:0]}
	l.addresses, l.rows, l.outermost = slices.Grow(l.addresses[:0], n), slices.Grow(l.rows[:0], n), slices.Grow(l.outermost[:0], n)
	for _, i := range share {
		l.Locations = append(l.Locations, Location{Index: i, Scope: None})
		l.addresses = append(l.addresses, addresses[i])
		l.rows = append(l.rows, row{file: noFile})
		l.outermost = append(l.outermost, None)
	}
	clear(l.functionAt)
}

// locate delivers nothing if the line table is damaged, and lines without scopes if the entries are.
func (l *locator) locate(ctx context.Context, u *unit, deliver func(*Answers)) error {
	if err := l.findLines(); err != nil {
		return err
	}
	delivered := false
	err := l.withEntries(u, func() error {
		err := l.findScopes(ctx)
		delivered = err == nil
		if delivered {
			l.deliver(func() { deliver(&l.Answers) })
		}
		return err
	})
	if !delivered {
		for i := range l.Locations {
			l.Locations[i].Scope = None
		}
		l.deliver(func() { deliver(&Answers{Locations: l.Locations}) })
	}
	return err
}

// findScopes walks all the entries only for the addresses that a shallow walk leaves without a function.
func (l *locator) findScopes(ctx context.Context) error {
	err := l.walker.walk(ctx, l.own.unit, l.own.abbrevs, shallow, l.visit)
	if err != nil || !l.walker.leapt || !slices.Contains(l.outermost, None) {
		return err
	}
	l.settled = int32(len(l.Scopes))
	return l.walker.walk(ctx, l.own.unit, l.own.abbrevs, thorough, l.visit)
}

func (l *locator) findLines() error {
	m := lineMachine{code: l.data.code, addresses: l.addresses, rows: l.rows}
	if err := m.run(&l.lines); err != nil {
		return err
	}
	for i, row := range l.rows {
		file, err := l.lines.file(uint64(row.file), l.files)
		if err != nil {
			return err
		}
		if file != nil {
			l.Locations[i].Position = Position{file, row.line, row.column, row.discriminator}
		}
	}
	return nil
}

// visit gives an entry the addresses in its ranges. Children follow their parents, so the innermost keeps them.
func (l *locator) visit(f *frame) error {
	w, e := &l.walker, &l.walker.entry
	if err := l.ranges.read(w.unit, e); err != nil {
		return err
	}
	level := len(w.open) - 1
	p := pendingScope{origin: w.origin(f), scope: None, subprogram: level, first: len(l.addresses)}
	if f.role == subprogram {
		l.ranges.dropDiscarded(l.data.code)
	} else {
		p.subprogram, p.file = l.pending[level-1].subprogram, e[fieldCallFile]
		p.line, p.column = uint32(e[fieldCallLine].number), uint32(e[fieldCallColumn].number)
		p.discriminator = uint32(e[fieldDiscriminator].number)
	}
	l.pending = append(l.pending[:level], p)
	outer := &l.pending[p.subprogram]
	first, end := 0, len(l.addresses)
	if f.role == inlinedCall {
		first, end = outer.first, outer.end
	}
	for _, r := range l.ranges {
		i, _ := slices.BinarySearch(l.addresses[first:end], r.Start)
		for i += first; i < end && l.addresses[i] < r.End; i++ {
			if owner := l.outermost[i]; owner != None && owner < l.settled || f.role == inlinedCall && owner != outer.scope {
				continue // a call cannot be inlined outside its function
			}
			scope, err := l.scope(level)
			if err != nil {
				return err
			}
			l.Locations[i].Scope, l.outermost[i], f.wanted = scope, outer.scope, true
			outer.first, outer.end = min(outer.first, i), max(outer.end, i+1)
		}
	}
	return nil
}

// scope returns the scope of an open frame, making it and its parents if need be.
func (l *locator) scope(level int) (_ int32, err error) {
	p := &l.pending[level]
	if p.scope != None {
		return p.scope, nil
	}
	s := Scope{Parent: None, Call: Position{Line: p.line, Column: p.column, Discriminator: p.discriminator}}
	if level != p.subprogram {
		if s.Parent, err = l.scope(level - 1); err != nil {
			return None, err
		}
	}
	if s.Call.File, err = l.file(&l.own, p.file); err != nil {
		return None, err
	}
	if s.Function, err = l.functionIndex(p.origin); err != nil {
		return None, err
	}
	p.scope = int32(len(l.Scopes))
	l.Scopes = append(l.Scopes, s)
	return p.scope, nil
}

func (l *locator) functionIndex(origin reference) (int32, error) {
	if i, ok := l.functionAt[origin]; ok {
		return i, nil
	}
	f, err := l.function(origin)
	i := int32(len(l.Functions))
	l.functionAt[origin] = i
	l.Functions = append(l.Functions, f)
	return i, err
}
