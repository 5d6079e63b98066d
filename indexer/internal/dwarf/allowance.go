package dwarf

import (
	"errors"
	"sync/atomic"
)

// An allowance bounds how many bytes of tables one pass over the units reads.
// Units may share a table, by which a small file could make work without end.
type allowance struct{ left atomic.Int64 }

func newAllowance(s *sections) *allowance {
	const rereadings, small = 64, 16 << 20
	a := new(allowance)
	a.left.Store(small + rereadings*int64(len(s.info)+len(s.abbrev)+len(s.line)))
	return a
}

// take fails once the allowance is overdrawn. A table's size is known only when it has been read, so the next one is refused.
func (a *allowance) take(read func() (bytes uint64, err error)) error {
	if a.left.Load() < 0 {
		return errors.New("too many units share the same tables")
	}
	bytes, err := read()
	a.left.Add(-int64(bytes))
	return err
}
