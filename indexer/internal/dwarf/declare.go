package dwarf

import "context"

// A Declaration is a function that has code.
type Declaration struct {
	Function
	Address uint64 // the entry of an out-of-line copy; 0 for inlined ones
}

// Declarations passes the functions of each unit to deliver, in the manner of Locate.
func (d *Data) Declarations(ctx context.Context, deliver func([]Declaration)) (lost []error, err error) {
	return d.each(ctx, d.withCode, func() task {
		l := &lister{inlined: map[reference]bool{}}
		return func(ctx context.Context, r *reader, i int) error {
			l.reader, l.found = r, l.found[:0]
			clear(l.inlined)
			return r.withEntries(d.withCode[i], func() error {
				err := r.walker.walk(ctx, r.own.unit, r.own.abbrevs, thorough, l.visit)
				if err == nil {
					r.deliver(func() { deliver(l.found) })
				}
				return err
			})
		}
	})
}

// A lister lists the functions of one unit at a time.
type lister struct {
	*reader
	found   []Declaration
	inlined map[reference]bool
}

func (l *lister) visit(f *frame) (err error) {
	var d Declaration
	origin := l.walker.origin(f)
	if f.role == subprogram {
		err := l.ranges.read(l.walker.unit, &l.walker.entry)
		l.ranges.dropDiscarded(l.data.code)
		if err != nil || len(l.ranges) == 0 {
			return err
		}
		// Compilers list the part with the entry first, wherever the linker puts it.
		d.Address, f.wanted = l.ranges[0].Start, true
	} else {
		if l.inlined[origin] {
			return nil
		}
		l.inlined[origin] = true
	}
	d.Function, err = l.function(origin)
	l.found = append(l.found, d)
	return err
}
