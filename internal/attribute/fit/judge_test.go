package fit

import (
	"testing"

	"github.com/hotlens/hotlens/indexer"
)

// records are the findings on one function. Each weighs 1, and a record of weight extra goes unchecked.
type records struct {
	confirmed, refuted, suspect int
	extra                       uint64
}

// verdict judges a subject, some functions that fit, some that do not, and records in no function.
func verdict(part Part, subject records, fitting, failing, unnamed int) (result Result, withheld bool) {
	j := NewJudge(part)
	add := func(r records) *indexer.Symbol {
		f := &indexer.Symbol{}
		for found, n := range map[Finding]int{Confirmed: r.confirmed, Refuted: r.refuted, Suspect: r.suspect} {
			for range n {
				j.Note(f, 1, found)
			}
		}
		j.Note(f, r.extra, Unchecked)
		return f
	}
	f := add(subject)
	for range fitting {
		add(records{confirmed: 20})
	}
	for range failing {
		add(records{refuted: 1})
	}
	for range unnamed {
		j.NoteUnnamed(1)
	}
	result, distrusted := j.Verdict()
	return result, distrusted[f]
}

func TestWhenAFunctionIsWithheld(t *testing.T) {
	branches, samples := Part{ByAddress: true}, Part{ByAddress: true, Samples: true}
	for _, c := range []struct {
		name             string
		part             Part
		subject          records
		fitting, failing int
		withheld         bool
	}{
		{"a slip of 1 in 200 by weight", Part{}, records{confirmed: 10, refuted: 1, extra: 189}, 9, 0, false},
		{"1 in 199 by weight", Part{}, records{confirmed: 10, refuted: 1, extra: 188}, 9, 0, true},
		{"1 refuted to 9 confirmed", Part{}, records{confirmed: 9, refuted: 1, extra: 1000}, 9, 0, true},
		{"one slip by address, in a small function", Part{ByAddress: true, Weight: 30}, records{confirmed: 2, refuted: 1}, 1, 0, false},
		{"2 slips by address in 200", Part{ByAddress: true, Weight: 200}, records{confirmed: 2, refuted: 2}, 9, 0, false},
		{"2 slips by address in 199", Part{ByAddress: true, Weight: 199}, records{confirmed: 2, refuted: 2}, 9, 0, true},
		{"one slip by name, in a small function", Part{Weight: 200}, records{confirmed: 2, refuted: 1}, 9, 0, true},
		{"instrumentation has no slips", Part{Exact: true}, records{confirmed: 1000, refuted: 1}, 9, 0, true},
		{"one suspect", Part{}, records{suspect: 1}, 9, 0, false},
		{"2 suspects to 6 confirmed", Part{}, records{confirmed: 6, suspect: 2}, 9, 0, false},
		{"2 suspects to 5 confirmed", Part{}, records{confirmed: 5, suspect: 2}, 9, 0, true},
		{"small, and 1 name in 4 fails", Part{}, records{confirmed: 2}, 2, 1, false},
		{"small, and 2 names in 7 fail", Part{}, records{confirmed: 2}, 4, 2, true},
		{"large enough, and 2 names in 7 fail", Part{}, records{confirmed: 3}, 4, 2, false},
		{"small, and 1 address in 100 fails", branches, records{confirmed: 2}, 98, 1, false},
		{"small, and 1 address in 99 fails", branches, records{confirmed: 2}, 97, 1, true},
		{"7 samples in doubt", samples, records{confirmed: 7}, 9, 1, true},
		{"8 samples in doubt", samples, records{confirmed: 8}, 9, 1, false},
	} {
		result, withheld := verdict(c.part, c.subject, c.fitting, c.failing, 0)
		if result.WrongBuild || withheld != c.withheld || withheld && result.Withheld == 0 {
			t.Errorf("%s: withheld is %t, with %+v", c.name, withheld, result)
		}
	}
}

func TestWhenABuildIsWrong(t *testing.T) {
	samples := Part{ByAddress: true, Samples: true, Places: 100}
	output := Part{ByAddress: true, Samples: true, Places: 100, BoltOutput: true}
	for _, c := range []struct {
		name                      string
		part                      Part
		subject                   records
		fitting, failing, unnamed int
		wrong                     bool
	}{
		{"75 of 100 unnamed", Part{Places: 100}, records{confirmed: 25}, 0, 0, 75, false},
		{"76 of 100 unnamed", Part{Places: 100}, records{confirmed: 24}, 0, 0, 76, true},
		{"2 samples refuted to 20", samples, records{refuted: 2}, 1, 0, 0, false},
		{"3 samples refuted to 20", samples, records{refuted: 3}, 1, 0, 0, true},
		{"5 of 100 outside an output's code", output, records{}, 1, 0, 5, false},
		{"6 of 100 outside an output's code", output, records{}, 1, 0, 6, true},
		{"6 of 100 outside another binary's code", samples, records{}, 1, 0, 6, false},
		{"2 functions of 3 fail", Part{}, records{refuted: 20}, 1, 1, 0, true},
		{"2 of 3 fail, with half of the records", Part{}, records{refuted: 19}, 1, 1, 0, false},
		{"3 functions of 5 fail", Part{}, records{refuted: 100}, 2, 2, 0, false},
		{"other mappings", Part{MappingsDiffer: true}, records{}, 5, 0, 0, true},
	} {
		if result, _ := verdict(c.part, c.subject, c.fitting, c.failing, c.unnamed); result.WrongBuild != c.wrong || c.wrong && result.Withheld != 1 {
			t.Errorf("%s: got %+v", c.name, result)
		}
	}
}

func TestOtherBoundaries(t *testing.T) {
	for name, c := range map[string]struct{ holds, fails bool }{
		"Unrelated":     {Result{Confirmed: 10, Unnamed: 31}.Unrelated(), Result{Confirmed: 10, Unnamed: 30}.Unrelated()},
		"IsSameProgram": {IsSameProgram(81, 100), IsSameProgram(80, 100)},
		"balanced":      {IsInstrumented(75, 100, 0, 0), IsInstrumented(74, 100, 0, 0)},
		"one return":    {IsInstrumented(1, 1, 1, 1), IsInstrumented(1, 1, 2, 1)},
		"returns":       {IsInstrumented(1, 1, 5, 10), IsInstrumented(1, 1, 6, 10)},
		"IsCorrected":   {IsCorrected(10, 100), IsCorrected(11, 100)},
	} {
		if !c.holds || c.fails {
			t.Errorf("%s: %t on one side of its boundary and %t on the other", name, c.holds, c.fails)
		}
	}
}
