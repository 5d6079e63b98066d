package heat

import "github.com/hotlens/hotlens/internal/base/saturate"

func (s *aggregator) addInlinedCall(in *scope, count uint64) {
	if s.withDetails {
		declaration, _ := s.lineAt(in.recorded.Function.Declaration())
		grow(&in.call.calls, s.callEnd(in.function, declaration, true), count)
		grow(&in.function.callers, s.callEnd(in.parent.function, in.call, true), count)
	}
	if in.call.Weight == 0 || !s.executions() {
		in.call.Stale, in.call.Shared = in.call.Stale || in.stale, in.call.Shared || in.shared
	}
}

// addInlinedCalls works out how often each inlined call was entered.
//
// An inlined call has no first instruction to count: the compiler hoists and
// interleaves its code. But outside its own loops no instruction runs more than
// once an entry, so the highest count there is the number of entries.
func (s *aggregator) addInlinedCalls() {
	for i, symbol := range s.profile.Symbols {
		loops := s.loopDepths(i)
		for j, site := range symbol.Sites {
			if site.Count == 0 || s.linesOf[i][j] == nil {
				continue
			}
			for in := s.scopesOf[i][j]; in.depth > loops[j].certain; in = in.parent {
				if in.depth > loops[j].possible {
					in.once = max(in.once, site.Count)
				} else {
					in.perhaps = max(in.perhaps, site.Count)
				}
			}
		}
	}
	// Several calls may be inlined on one line; as with instructions, the most executed stands for it.
	type copyKey struct {
		call   *line
		parent *scope
	}
	entered := map[copyKey]uint64{}
	for in := range s.inlined.All() {
		if in.call == nil || in.once == 0 && in.perhaps == 0 {
			continue
		}
		in.call.unknown = true // it ran, so it must not be called never run
		if in.perhaps <= in.once {
			s.addInlinedCall(in, in.once)
			key := copyKey{in.call, in.parent}
			saturate.Grow(&in.call.entered, saturate.Sub(in.once, entered[key]))
			entered[key] = max(entered[key], in.once)
		}
	}
}
