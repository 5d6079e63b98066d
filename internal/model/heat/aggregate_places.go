package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// nearestLine returns the line of a site. Lacking one, it gives that of the
// next site that has one, which is where a reader would look. It may be nil.
func (s *aggregator) nearestLine(r symbolized.Ref) *line {
	if r.Symbol == 0 {
		return nil
	}
	l := s.lineOf(r)
	if l == nil && s.executions() {
		l = s.nextLine(r)
	}
	return cmp.Or(l, s.functionOf[r.Symbol-1].declaration)
}

// nextLine returns the first line from a site on, or nil.
func (s *aggregator) nextLine(r symbolized.Ref) *line {
	next := s.nextLines[r.Symbol]
	if next == nil {
		next = slices.Clone(s.linesOf[r.Symbol-1])
		for i := len(next) - 2; i >= 0; i-- {
			next[i] = cmp.Or(next[i], next[i+1])
		}
		s.nextLines[r.Symbol] = next
	}
	return next[r.Site]
}

// lineOf returns the line of a site, or nil.
func (s *aggregator) lineOf(r symbolized.Ref) *line {
	if r.Symbol == 0 {
		return nil
	}
	return s.linesOf[r.Symbol-1][r.Site]
}

// selectedLine returns one of the lines that a site belongs to, or nil.
func (s *aggregator) selectedLine(r symbolized.Ref, selector symbolized.FrameSelector) *line {
	at := s.profile.Symbol(r).Location(int(r.Site))
	if selector.GUID != 0 {
		at = s.nextIn(selector.GUID, r)
	}
	for range selector.Out {
		if at.Scope != nil && at.Scope.Parent != nil {
			at = indexer.Location{Position: at.Scope.Call, Scope: at.Scope.Parent}
		}
	}
	if selector.Declaration && at.Scope != nil {
		at.File, at.Line = at.Scope.Function.Declaration()
	}
	l, _ := s.lineAt(at.File, at.Line)
	return l
}

// nextIn returns the first line of a function, inlined or not, from a site on.
// A pseudo-probe has no code, and the instruction after it is often another function's.
func (s *aggregator) nextIn(guid uint64, r symbolized.Ref) indexer.Location {
	const reach = 256 // instructions
	for ahead := range reach {
		at := s.profile.Symbol(r).Location(int(r.Site) + ahead)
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
func (s *aggregator) addPlaces() [][]Position {
	places := make([][]Position, len(s.profile.Inputs))
	for i, p := range s.profile.Inputs {
		if p.Lines == nil {
			continue
		}
		places[i] = make([]Position, len(p.Places))
		for id, ref := range p.Places {
			if ref.Symbol == 0 {
				continue
			}
			l := s.lineOf(ref)
			places[i][id] = s.nearestLine(ref).position()
			if p.Selectors != nil {
				l = s.selectedLine(ref, p.Selectors[id])
				places[i][id] = l.position()
			}
			record := Position{Path: p.Path, Line: int(p.Lines[id])}
			if l != nil {
				l.Record = cmp.Or(l.Record, record)
			}
			f := s.functionOf[ref.Symbol-1]
			f.Record = cmp.Or(f.Record, record)
		}
	}
	return places
}
