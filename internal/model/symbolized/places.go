package symbolized

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/heat"
)

// positionOf returns the line of a site. Lacking one, it gives that of the
// next site that has one, which is where a reader would look.
func (s *summer) positionOf(r Ref) heat.Position {
	if r.Body == 0 {
		return heat.Position{}
	}
	l := s.lineOf(r)
	if l == nil && s.executions() {
		l = s.nextLine(r)
	}
	if l != nil {
		return l.Position
	}
	return s.functionOf[r.Body-1].Position
}

// nextLine returns the first line from a site on, or nil.
func (s *summer) nextLine(r Ref) *line {
	next := s.nextLines[r.Body]
	if next == nil {
		next = slices.Clone(s.linesOf[r.Body-1])
		for i := len(next) - 2; i >= 0; i-- {
			next[i] = cmp.Or(next[i], next[i+1])
		}
		s.nextLines[r.Body] = next
	}
	return next[r.Site]
}

// lineOf returns the line of a site, or nil.
func (s *summer) lineOf(r Ref) *line {
	if r.Body == 0 {
		return nil
	}
	return s.linesOf[r.Body-1][r.Site]
}

// aimedLine returns one of the lines that a site belongs to, or nil.
func (s *summer) aimedLine(r Ref, aim Aim) *line {
	at := s.tally.Body(r).location(int(r.Site))
	if aim.GUID != 0 {
		at = s.nextIn(aim.GUID, r)
	}
	for range aim.Out {
		if at.Scope != nil && at.Scope.Parent != nil {
			at = indexer.Location{Position: at.Scope.Call, Scope: at.Scope.Parent}
		}
	}
	if aim.Declaration && at.Scope != nil {
		at.File, at.Line = at.Scope.Function.File, at.Scope.Function.Line
	}
	l, _ := s.lineAt(at.File, at.Line)
	return l
}

// nextIn returns the first line of a function, inlined or not, from a site on.
// A pseudo-probe has no code, and the instruction after it is often another function's.
func (s *summer) nextIn(guid uint64, r Ref) indexer.Location {
	const reach = 256 // instructions
	for ahead := range reach {
		at := s.tally.Body(r).location(int(r.Site) + ahead)
		for ; at.Scope != nil; at.Position, at.Scope = at.Scope.Call, at.Scope.Parent {
			f := at.Scope.Function
			if s.guids[f] == 0 {
				s.guids[f] = indexer.GUID(f.Symbol)
			}
			if s.guids[f] == guid && at.Line != 0 {
				return at
			}
		}
	}
	return indexer.Location{}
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
			places[i][id] = s.positionOf(ref)
			if p.Aims != nil {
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
