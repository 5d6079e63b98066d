package calltree

import "github.com/hotlens/hotlens/internal/model/symbolized"

// A siteMemo works out a value once for each site of a profile. Stacks have
// millions of frames at a few thousand sites, and a map would take most of a query's time.
type siteMemo[T any] struct {
	profile *symbolized.Profile
	compute func(symbolized.Ref) T
	rows    [][]memoEntry[T] // by Ref.Symbol and Ref.Site
}

type memoEntry[T any] struct {
	value T
	known bool
}

func newSiteMemo[T any](p *symbolized.Profile, compute func(symbolized.Ref) T) *siteMemo[T] {
	m := &siteMemo[T]{p, compute, make([][]memoEntry[T], len(p.Symbols)+1)}
	m.rows[0] = make([]memoEntry[T], len(p.Unresolved)+1)
	return m
}

func (m *siteMemo[T]) at(r symbolized.Ref) T {
	if m.rows[r.Symbol] == nil {
		m.rows[r.Symbol] = make([]memoEntry[T], len(m.profile.Symbol(r).Sites))
	}
	e := &m.rows[r.Symbol][r.Site]
	if !e.known {
		*e = memoEntry[T]{m.compute(r), true}
	}
	return e.value
}
