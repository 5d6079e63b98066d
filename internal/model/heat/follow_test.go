package heat

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// sample is a function of three lines, at first in a.c, and its caller in b.c.
func sample(first int) *Heat {
	in := func(offset int) Position { return Position{"a.c", first + offset} }
	fn := &Function{Position: in(0), Weight: 1000, ColdWeight: 9, Lines: []Share{{in(2), 900}, {in(1), 100}}}
	return &Heat{Total: 1010, Unattributed: map[symbolized.Reason]uint64{}, Functions: []*Function{fn}, Files: map[string]*File{
		"a.c": {Path: "a.c", Functions: []*Function{fn}, Unknown: []int{first + 3}, Lines: []*Line{
			{Position: in(1), Weight: 100, Branches: []Branch{{Ways: []Way{{To: in(2)}}}}},
			{Position: in(2), Weight: 900, Copies: []Copy{{InlinedAt: in(1)}}},
		}},
		"b.c": {Path: "b.c", Lines: []*Line{{Position: Position{"b.c", 1}, Weight: 10, Calls: []Call{{At: in(0)}}}}},
	}}
}

// edited follows the sample to another text of a.c, and returns both without their sources.
func edited(content string) (before, after *Heat) {
	before = sample(1)
	before.Files["a.c"].Source = linemap.New("void f(int n) {\n  while (n--)\n    work(n);\n}\n")
	after = before.Follow(func(f *File) *linemap.Text { return linemap.New(content) })
	before.Files["a.c"].Source, after.Files["a.c"].Source = nil, nil
	return before, after
}

func TestFollowMovesEveryLink(t *testing.T) {
	before, after := edited("// f\n\nvoid f(int n) {\n  while (n--)\n    work(n);\n}\n")
	if diff := cmp.Diff(sample(3), after) + cmp.Diff(sample(1), before); diff != "" {
		t.Error(diff)
	}
	if after.Functions[0] != after.Files["a.c"].Functions[0] {
		t.Error("the file and the heat no longer share their function")
	}
}

func TestFollowLosesNoWeight(t *testing.T) {
	_, h := edited("void f(int n) {\n    work(n + 1);\n}\n")
	if h.StaleWeight() != 900 || h.Unattributed[symbolized.LineRemoved] != 100 || !h.Functions[0].Stale {
		t.Errorf("stale weight %d, unattributed %v, function %+v", h.StaleWeight(), h.Unattributed, h.Functions[0])
	}
}

func TestRanks(t *testing.T) {
	h := sample(1)
	if lines := h.WithCost(Self).RankedLines(2); len(lines) != 2 || lines[0].Weight != 900 || lines[1].Weight != 100 {
		t.Errorf("the two hottest lines are %+v", lines)
	}
	if got := [...]int{h.Level(0), h.Level(1), h.Level(10), h.Level(900)}; got != [...]int{0, 1, 3, 5} {
		t.Errorf("levels %v", got)
	}
	hot := len(h.ColdButHot())
	if h.Total *= 10; hot != 1 || len(h.ColdButHot()) != 0 {
		t.Error("a cold fragment is hot from a thousandth of the total")
	}
}
