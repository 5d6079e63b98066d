package dwarf

import (
	"errors"
	"sync/atomic"
)

// A readBudget bounds how many bytes of tables one pass over the units reads.
// Units may share a table, so without a bound a small damaged file could take hours.
type readBudget struct{ left atomic.Int64 }

func newReadBudget(s *sections) *readBudget {
	const rereadings, small = 64, 16 << 20
	a := new(readBudget)
	a.left.Store(small + rereadings*int64(len(s.info)+len(s.abbrev)+len(s.line)))
	return a
}

// take fails once the budget is spent. A table's size is known only when it has been read, so the next one is refused.
func (a *readBudget) take(read func() (bytes uint64, err error)) error {
	if a.left.Load() < 0 {
		return errors.New("too many units share the same tables")
	}
	bytes, err := read()
	a.left.Add(-int64(bytes))
	return err
}
