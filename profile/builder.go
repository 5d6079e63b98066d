package profile

import (
	"fmt"
	"slices"
	"strings"
)

// A builder is a Profile being read.
type builder struct {
	Profile
	options Options
	line    int // the line being read; 0 in a binary format

	// A Place is large and slow to hash, and most differ only in Index and Offset. So until
	// finish, each is a site: those two numbers, and the ID of a scope that has the other fields.
	scopes    []Place
	scopeIDs  map[Place]uint32
	lastScope uint32
	sites     []site
	siteIDs   siteTable
	leaves    stackCopies // for samples without callers

	mappings map[Module][]Mapping
	files    map[Module][]MappedFile
	labelIDs map[string]uint32
	labelKey []byte // reused
}

type site struct {
	scope, index uint32
	offset       uint64
}

func newBuilder(f Format) *builder {
	return &builder{
		Profile:  Profile{Format: f},
		scopes:   []Place{{}},
		scopeIDs: map[Place]uint32{{}: 0},
		siteIDs:  newSiteTable(nil, 0),
		labelIDs: map[string]uint32{},
		mappings: map[Module][]Mapping{}, files: map[Module][]MappedFile{},
	}
}

// expect makes room for about n places, before the first is added.
func (b *builder) expect(n int64) {
	const maxExpected = 1 << 18 // a guess must not cost much memory
	n = min(n, maxExpected)
	b.sites, b.siteIDs = make([]site, 0, n), newSiteTable(nil, int(n))
}

// doubled returns a list with room for another item. Left to append, a long list is copied five times over.
func doubled[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list))
}

// place returns the ID of p. It keeps none of p's strings, only copies.
func (b *builder) place(p Place) PlaceID { return b.at(b.site(p)) }

// named returns the ID of a place, and notes the producer's name for its function if it is an address.
func (b *builder) named(p Place, name string) PlaceID {
	id := b.place(p)
	if name != "" && (p.Kind == FileOffset || p.Kind == Address) && b.Names[id] == "" {
		if b.Names == nil {
			b.Names = map[PlaceID]string{}
		}
		b.Names[id] = strings.Clone(name)
	}
	return id
}

func (b *builder) site(p Place) site {
	index, offset := p.Index, p.Offset
	p.Index, p.Offset = 0, 0
	return site{b.scope(p), index, offset}
}

func (b *builder) at(s site) PlaceID {
	slot := b.siteIDs.find(b.sites, s)
	if *slot != 0 {
		return *slot - 1
	}
	b.sites = append(doubled(b.sites), s)
	*slot = PlaceID(len(b.sites))
	if b.siteIDs.isCrowded(len(b.sites)) {
		b.siteIDs = newSiteTable(b.sites, len(b.sites))
	}
	if b.line > 0 {
		b.Lines = append(doubled(b.Lines), int32(b.line))
	}
	return PlaceID(len(b.sites) - 1)
}

func (b *builder) scope(p Place) uint32 {
	if p == b.scopes[b.lastScope] {
		return b.lastScope
	}
	id, ok := b.scopeIDs[p]
	if !ok {
		id = b.addScope(p)
		b.scopeIDs[b.scopes[id]] = id
	}
	b.lastScope = id
	return id
}

// addScope adds a scope that is known to be new.
func (b *builder) addScope(p Place) uint32 {
	p.Symbol, p.Source.File = strings.Clone(p.Symbol), strings.Clone(p.Source.File)
	p.Module = Module{strings.Clone(p.Module.Path), strings.Clone(p.Module.BuildID)}
	b.scopes = append(doubled(b.scopes), p)
	return uint32(len(b.scopes) - 1)
}

// maxSeries is far above the number of events that anyone samples at once.
const maxSeries = 1 << 10

// series returns the series of a metric, which it adds if it is new.
func (b *builder) series(metric string, basis Basis, unit string) *Series {
	for _, s := range b.Series {
		if s.Metric == metric && s.Basis == basis {
			return s
		}
	}
	s := &Series{Metric: strings.Clone(metric), Basis: basis, Unit: unit}
	b.Series = append(b.Series, s)
	return s
}

// checkSeries rejects a file with so many metrics that reading it would take too long.
func checkSeries(n int) error {
	if n > maxSeries {
		return &Error{Reason: fmt.Sprintf("there are more than %d events", maxSeries), Cure: "Record fewer events."}
	}
	return nil
}

func (b *builder) warn(code, cure, format string, args ...any) {
	b.Warnings = append(b.Warnings, Warning{Code: code, Message: fmt.Sprintf(format, args...), Cure: cure})
}

// finish completes the Profile: it drops series without records, and puts executions first.
func (b *builder) finish() error {
	b.Series = slices.DeleteFunc(b.Series, (*Series).empty)
	if len(b.Series) == 0 {
		return &Error{Reason: "there are no records", Cure: cureEmpty, Empty: true}
	}
	if i := slices.IndexFunc(b.Series, func(s *Series) bool { return s.Basis != Samples }); i > 0 {
		executions := b.Series[i]
		b.Series = slices.Insert(slices.Delete(b.Series, i, i+1), 0, executions)
	}
	if b.Modules == nil {
		b.Modules = b.modules()
	}
	b.Places = make([]Place, len(b.sites))
	for i, s := range b.sites {
		b.Places[i] = b.scopes[s.scope]
		b.Places[i].Index, b.Places[i].Offset = s.index, s.offset
	}
	return nil
}

func (s *Series) empty() bool {
	return len(s.Branches)+len(s.Runs)+len(s.Samples)+len(s.Accesses)+len(s.Contexts)+len(s.Graphs)+len(s.Stretches) == 0
}
