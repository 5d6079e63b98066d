package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// addJumps gives the lines their branches.
func (s *aggregator) addJumps() {
	for i, symbol := range s.profile.Symbols {
		for _, jump := range symbol.Jumps {
			l := s.linesOf[i][jump.Site]
			if l == nil || len(jump.Edges) < 2 {
				continue
			}
			branch := Branch{Mispredicted: jump.Mispredicted}
			for _, way := range jump.Edges {
				branch.Ways = append(branch.Ways, Way{To: s.nearestLine(s.beyond(l, way.To)).position(), Count: way.Count, Taken: way.Taken})
			}
			if isTable := branch.Ways[len(branch.Ways)-1].Taken; isTable {
				slices.SortStableFunc(branch.Ways, func(a, b Way) int { return cmp.Compare(b.Count, a.Count) })
			}
			l.Branches = append(l.Branches, branch)
		}
	}
}

// beyond follows control from a site to the first that is not on line l, since
// "went to this line" tells a reader nothing. It gives up where control has a choice.
func (s *aggregator) beyond(l *line, from symbolized.Ref) symbolized.Ref {
	const maxSteps = 16
	at := from
	for range maxSteps {
		symbol := s.profile.Symbol(at)
		if next := s.lineOf(at); symbol == nil || next != nil && next != l {
			return at
		}
		i, jumps := slices.BinarySearchFunc(symbol.Jumps, at.Site, func(j symbolized.Jump, site int32) int { return cmp.Compare(j.Site, site) })
		switch next := int(at.Site) + 1; {
		case jumps && len(symbol.Jumps[i].Edges) == 1:
			at = symbol.Jumps[i].Edges[0].To
		case !jumps && next < len(symbol.Sites) && symbol.Sites[next].Count == symbol.Sites[at.Site].Count && symbol.Sites[at.Site].Count > 0:
			at = at.At(next)
		default:
			return from
		}
	}
	return from
}
