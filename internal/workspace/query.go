package workspace

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A Query says which cost to show, and of which samples. The zero value is what a load gives.
type Query struct {
	Cost   heat.Cost // "" for the default
	Filter symbolized.Filter
}

// QueryOf returns the query that some settings spell.
func QueryOf(settings config.Settings) (Query, error) {
	cost, filter, err := settings.View.Parse()
	return Query{cost, filter}, err
}

// Query returns the snapshot with the profile and heat that q asks for, compared with the
// same part of its baseline. It starts from all the samples whatever s shows, and reads no file.
// If only the cost differs from what s shows, nothing is summed again.
func (s *Snapshot) Query(q Query) *Snapshot {
	sameFilter := q.Filter.String() == s.Filter.String()
	if s.current.heat == nil || s.Heat == nil || sameFilter && s.Heat.WithCost(q.Cost).Cost == s.Heat.Cost {
		return s
	}
	other := *s
	if !sameFilter || s.filtered.heat == nil {
		other.Filter, other.filtered, other.filteredBase = q.Filter, s.where(s.current, q.Filter), s.where(s.base, q.Filter)
	}
	other.Profile, other.Heat = other.filtered.profile, other.filtered.heat
	if s.base.heat != nil {
		other.compare(other.filteredBase, other.filtered)
	}
	other.Heat = other.Heat.WithCost(q.Cost)
	if s.isAllStale() {
		other.Heat = other.Heat.AllStale()
	}
	other.Warnings = slices.DeleteFunc(slices.Clone(other.Warnings), func(w problem.Problem) bool {
		return w.Code == codeNoMatch || w.Code == codeStacksIncomplete && !IsAboutBaseline(w)
	})
	other.Warnings = append(other.Warnings, lackOfCallers(other.Heat, s.Profiles[0])...)
	other.NoMatch = nil
	if other.Heat.Total == 0 && !q.Filter.IsZero() {
		other.NoMatch = new(noMatch(s.current, q.Filter))
		other.Warnings = slices.Insert(other.Warnings, 0, *other.NoMatch)
	}
	return &other
}

// isAllStale reports whether the binaries have been replaced, or the profile deleted, since the last good load.
func (s *Snapshot) isAllStale() bool { return s.Failure != nil && s.programs == nil }

func (s *Snapshot) where(all loaded, filter symbolized.Filter) loaded {
	if all.profile != nil && !filter.IsZero() {
		p := all.profile.Where(filter)
		h, _ := heat.Of(p, heat.Options{Names: symname.NewMemo(s.names), Details: !s.countsOnly})
		return newLoaded(p, h, all.profiles, s.names)
	}
	return all
}
