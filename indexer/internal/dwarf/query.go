package dwarf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/objfile"
)

// maxOtherUnits bounds how many units that others refer to a reader keeps open.
const maxOtherUnits = 4096

// A query is one pass over some units, spread over all processors.
type query struct {
	data   *Data
	budget *readBudget
	files  *fileSet
	mu     sync.Mutex // held while results are delivered
}

// A reader is one goroutine of a query. Its memory is reused from unit to unit.
type reader struct {
	*query
	own      tables // of the unit whose entries are being read
	lines    lineTable
	abbrevs  abbrevTable
	abbrevOf abbrevKey
	walker   walker
	ranges   rangeList

	others       map[*unit]*tables
	otherAbbrevs map[abbrevKey]*abbrevTable
}

// A task reads the units[i] of a query, whose line table is r.lines.
type task func(ctx context.Context, r *reader, i int) error

// each gives the units to tasks, one for each goroutine, and returns an error for each unit or file that is lost.
func (d *Data) each(ctx context.Context, units []*unit, newTask func() task) (lost []error, err error) {
	q := &query{data: d, budget: newReadBudget(&d.main.sections), files: newFileSet()}
	order := largestFirst(units)
	failures := make([]error, len(units))
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(parallel.Processors(), len(units)) {
		r := &reader{query: q, others: map[*unit]*tables{}, otherAbbrevs: map[abbrevKey]*abbrevTable{}}
		do := newTask()
		group.Go(func() error {
			for n := taken.Add(1); n <= int64(len(order)) && ctx.Err() == nil; n = taken.Add(1) {
				i := order[n-1]
				failures[i] = objfile.Guard(func() error { return r.read(ctx, do, units[i], i) })
				if errors.Is(failures[i], objfile.ErrChanged) {
					return failures[i]
				}
			}
			return ctx.Err()
		})
	}
	if err := cmp.Or(group.Wait(), d.companions.unchanged()); err != nil {
		return nil, err
	}
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	return slices.Concat(d.lost, failures), nil
}

// largestFirst orders the work so that no goroutine is left alone with a large unit at the end.
func largestFirst(units []*unit) []int {
	order := make([]int, len(units))
	for i := range order {
		order[i] = i
	}
	size := func(i int) uint64 { return units[i].end - units[i].start }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	return order
}

func (r *reader) read(ctx context.Context, do task, u *unit, i int) error {
	if len(r.others) > maxOtherUnits {
		clear(r.others)
		clear(r.otherAbbrevs)
	}
	err := r.budget.take(func() (uint64, error) {
		err := r.lines.parse(u)
		return r.lines.end - r.lines.start, err
	})
	if err == nil {
		err = do(ctx, r, i)
	}
	if err != nil {
		err = fmt.Errorf("%v: %w", u, err)
	}
	r.data.release(u.object.info[u.start:u.end])
	r.data.release(u.object.line[r.lines.start:r.lines.end])
	return err
}

// withEntries calls read while the entries of a unit, which may be in another file, are r.own.
func (r *reader) withEntries(u *unit, read func() error) error {
	if !u.dwoName.present() {
		return r.withOwn(u, read)
	}
	split, done, missing := r.data.companions.openSplit(u)
	if missing != nil {
		// With -fsplit-dwarf-inlining, the skeleton has the inlined calls too.
		return cmp.Or(r.withOwn(u, read), missing)
	}
	err := objfile.Guard(func() error { return r.withOwn(split, read) })
	clear(r.others)
	clear(r.otherAbbrevs)
	return done(err)
}

func (r *reader) withOwn(u *unit, read func() error) error {
	if r.abbrevOf != u.abbrevKey() { // BOLT and LTO give many units one table
		r.abbrevOf = abbrevKey{}
		if err := r.budget.take(func() (uint64, error) { return r.abbrevs.parse(u) }); err != nil {
			return err
		}
		r.abbrevOf = u.abbrevKey()
	}
	r.own = tables{u, &r.abbrevs, &r.lines.fileTable}
	return read()
}

// deliver runs a callback of the query's caller, one at a time.
func (q *query) deliver(callback func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	callback()
}
