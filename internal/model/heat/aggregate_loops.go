package heat

import "slices"

// A loop is the instructions from the target of a backward jump to the jump.
type loop struct {
	first, last int32
	loopDepth
}

// A loopDepth is the depth of the innermost scope whose own loop holds an instruction.
type loopDepth struct {
	certain  int32 // all of the loop's code is in that scope
	possible int32 // its first and last instructions are
}

// loopDepths returns the depth of each site of a symbol. Loops may overlap without
// end, as an interpreter's do, so no step here visits the sites of each loop.
func (s *aggregator) loopDepths(index int) []loopDepth {
	loops := s.inlinedLoops(index)
	depths := make([]loopDepth, len(s.scopesOf[index]))
	var certain, possible reach
	for site := int32(len(depths)) - 1; site >= 0; site-- {
		for ; len(loops) > 0 && loops[len(loops)-1].last == site; loops = loops[:len(loops)-1] {
			l := loops[len(loops)-1]
			certain.extend(l.certain, l.first)
			possible.extend(l.possible, l.first)
		}
		depths[site] = loopDepth{certain.depthAt(site), possible.depthAt(site)}
	}
	return depths
}

// A reach has, for each depth from 1 on, how far back the loops of at least that depth go.
type reach []int32

func (r *reach) extend(depth, first int32) {
	for d := range int(depth) {
		if d == len(*r) {
			*r = append(*r, first)
		}
		(*r)[d] = min((*r)[d], first)
	}
}

// depthAt must be asked for descending sites.
func (r *reach) depthAt(site int32) int32 {
	for len(*r) > 0 && (*r)[len(*r)-1] > site {
		*r = (*r)[:len(*r)-1]
	}
	return int32(len(*r))
}

// inlinedLoops returns the loops that ran and may be an inlined call's own, by their last site.
func (s *aggregator) inlinedLoops(index int) []loop {
	symbol, lines, scopes := s.profile.Symbols[index], s.linesOf[index], s.scopesOf[index]
	var (
		loops   []loop
		counted []int32 // the sites so far that ran and have a line
		last    *scope  // that of the last of them
		since   []int32 // for it and the scopes around it, from depth 1 on: the site since which all have been within
		next    int32
	)
	for _, jump := range symbol.Jumps {
		for ; next <= jump.Site; next++ {
			if symbol.Sites[next].Count == 0 || lines[next] == nil {
				continue
			}
			if last != nil {
				since = since[:enclosing(last, scopes[next]).depth]
			}
			for last, counted = scopes[next], append(counted, next); len(since) < int(last.depth); {
				since = append(since, next)
			}
		}
		for _, way := range jump.Edges {
			if way.Count == 0 || int(way.To.Symbol) != index+1 {
				continue
			}
			if i, _ := slices.BinarySearch(counted, way.To.Site); i < len(counted) {
				certain, _ := slices.BinarySearch(since, counted[i]+1)
				if possible := enclosing(scopes[counted[i]], last).depth; possible > 0 {
					loops = append(loops, loop{way.To.Site, jump.Site, loopDepth{int32(certain), possible}})
				}
			}
		}
	}
	return loops
}

// enclosing returns the innermost scope that holds two scopes of one function.
func enclosing(a, b *scope) *scope {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.parent
	}
	return a
}
