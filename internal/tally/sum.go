package tally

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/heat"
	"github.com/hotlens/hotlens/internal/saturate"
)

// A summer sums a tally by line and by function.
type summer struct {
	tally   *Tally
	heat    *heat.Heat
	stories bool

	files     map[string]*file
	versions  map[*indexer.File]*version
	scopes    map[*indexer.Scope]*scope
	instances map[instanceKey]*scope
	inlined   []*scope // in order of appearance
	functions map[functionKey]*function
	guids     map[*indexer.Function]uint64

	functionOf []*function // by body
	linesOf    [][]*line   // by body and site; nil for a site with no line
	scopesOf   [][]*scope  // likewise
	visit      int         // numbers the stacks, so that each counts once on a line
}

// Sum returns the heat of a tally. With stories it also has the branches, calls
// and copies of each line, and comes with the source of each place of each profile.
func (t *Tally) Sum(sources Sources, stories bool) (*heat.Heat, [][]heat.Position) {
	s := &summer{
		tally:   t,
		stories: stories,
		heat: &heat.Heat{
			Metric:       t.Metric,
			Samples:      t.Samples,
			Unattributed: map[heat.Reason]uint64{},
			Files:        map[string]*heat.File{},
		},
		files:     map[string]*file{},
		versions:  map[*indexer.File]*version{},
		scopes:    map[*indexer.Scope]*scope{},
		instances: map[instanceKey]*scope{},
		functions: map[functionKey]*function{},
		guids:     map[*indexer.Function]uint64{},
	}
	for reason, weight := range t.Unplaced {
		s.lose(reason, weight)
		saturate.Grow(&s.heat.Total, weight)
	}
	s.addFiles(sources)
	for _, body := range t.Bodies {
		s.addBody(body)
	}
	if s.executions() {
		s.addInlinedCalls()
	} else {
		s.addStacks()
	}
	var places [][]heat.Position
	if stories {
		s.addJumps()
		s.addCalls()
		s.addAccesses()
		places = s.addPlaces()
	}
	s.finishFiles()
	s.finishFunctions()
	return s.heat, places
}

func (s *summer) executions() bool { return s.tally.Metric.Basis != heat.Samples }

func (s *summer) lose(reason heat.Reason, weight uint64) {
	if weight > 0 {
		s.heat.Unattributed[reason] = saturate.Add(s.heat.Unattributed[reason], weight)
	}
}

func (s *summer) addBody(body *Body) {
	f := s.functionFor(body)
	saturate.Grow(&f.Weight, body.Unplaced)
	saturate.Grow(&s.heat.Total, body.Unplaced)
	s.lose(heat.FunctionOnly, body.Unplaced)
	root := &scope{holder: f}
	lines, scopes := make([]*line, len(body.Sites)), make([]*scope, len(body.Sites))
	s.functionOf, s.linesOf, s.scopesOf = append(s.functionOf, f), append(s.linesOf, lines), append(s.scopesOf, scopes)
	var (
		previous indexer.Location
		l        *line
		reason   = heat.NoDebugInfo
		in       = root
	)
	for i, site := range body.Sites {
		at := body.location(i)
		if at.File != previous.File || at.Line != previous.Line {
			l, reason = s.lineAt(at.File, at.Line)
		}
		if at.Scope != previous.Scope {
			in = s.scopeFor(at.Scope, root)
		}
		lines[i], scopes[i], previous = l, in, at
		saturate.Grow(&s.heat.Total, site.Count)
		f.add(site, l)
		for inner := scopes[i]; inner.parent != nil && (body.Stale || body.Withheld || body.Shared); inner = inner.parent {
			inner.stale, inner.shared = body.Stale || body.Withheld, body.Shared
		}
		if l != nil {
			l.add(body, site, scopes[i], s.executions())
		} else if reason == heat.NoDebugInfo {
			s.lose(cmp.Or(body.Blind, reason), site.Count)
		} else {
			s.lose(reason, site.Count)
		}
	}
}

func (s *summer) addAccesses() {
	for _, access := range s.tally.Accesses {
		if l := s.lineOf(access.At); l != nil {
			l.addAccess(access)
		}
	}
}

// addPlaces ties the entries of text profiles to the source, in both directions.
func (s *summer) addPlaces() [][]heat.Position {
	places := make([][]heat.Position, len(s.tally.Profiles))
	for i, p := range s.tally.Profiles {
		if p.Lines == nil {
			continue
		}
		places[i] = make([]heat.Position, len(p.Places))
		for id, ref := range p.Places {
			if ref.Body == 0 {
				continue
			}
			l := s.lineOf(ref)
			if places[i][id] = s.positionOf(ref); p.Aims != nil {
				l = s.aimedLine(ref, p.Aims[id])
				places[i][id] = l.position()
			}
			record := heat.Position{Path: p.Path, Line: int(p.Lines[id])}
			if l != nil {
				l.Record = cmp.Or(l.Record, record)
			}
			f := s.functionOf[ref.Body-1]
			f.Record = cmp.Or(f.Record, record)
		}
	}
	return places
}

func (s *summer) finishFiles() {
	for _, f := range s.files {
		for _, n := range slices.Sorted(maps.Keys(f.lines)) {
			switch l := f.lines[n]; {
			case l.finish(s.stories):
				out := s.heatFile(f)
				out.Lines = append(out.Lines, &l.Line)
			case l.unknown:
				out := s.heatFile(f)
				out.Unknown = append(out.Unknown, n)
			}
		}
	}
}

func (s *summer) heatFile(f *file) *heat.File {
	out := s.heat.Files[f.source.Path]
	if out == nil {
		out = &heat.File{Path: f.source.Path, Found: f.source.Text != nil, Source: f.source.Text}
		s.heat.Files[out.Path] = out
	}
	return out
}
