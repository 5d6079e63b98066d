package workspace

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// stackSums are the weights that stacks give. Lines are spelled "app.c:15".
type stackSums struct {
	Self, Inclusive   map[string]uint64 // by line
	FunctionInclusive map[string]uint64 // by function
	Callers           map[string]uint64 // by "callee < caller line"
}

func newStackSums() stackSums {
	return stackSums{map[string]uint64{}, map[string]uint64{}, map[string]uint64{}, map[string]uint64{}}
}

// referenceSums adds up stacks.tsv, which perf script and llvm-symbolizer wrote.
func referenceSums(t *testing.T, path string) stackSums {
	inlined := map[string]bool{"rotate": true, "mix": true, "checksum": true}
	sums := newStackSums()
	for row := range strings.Lines(string(toolchain.ReadFile(t, path))) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		weight, err := strconv.ParseUint(fields[1], 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		frames := fields[2:]
		lines, functions := map[string]bool{}, map[string]bool{}
		callee := ""
		for i, frame := range frames {
			function, line, _ := strings.Cut(frame, " ")
			if i == 0 {
				sums.Self[line] += weight
			}
			if callee != "" && !lines[line] {
				// A call from inlined code is made by the function that holds that code.
				holder := i
				for inlined[strings.Fields(frames[holder])[0]] {
					holder++
				}
				sums.Callers[fmt.Sprint(callee, " < ", strings.Fields(frames[holder])[0], " ", line)] += weight
			}
			lines[line], callee = true, ""
			if !inlined[function] {
				functions[function], callee = true, function
			}
		}
		for line := range lines {
			sums.Inclusive[line] += weight
		}
		for function := range functions {
			sums.FunctionInclusive[function] += weight
		}
	}
	return sums
}

func sumsOf(h *heat.Heat) stackSums {
	spell := func(p heat.Position) string { return fmt.Sprintf("%s:%d", filepath.Base(p.Path), p.Line) }
	sums := newStackSums()
	for _, file := range h.Files {
		for _, l := range file.Lines {
			sums.Inclusive[spell(l.Position)] = l.Inclusive
			if l.Weight > 0 {
				sums.Self[spell(l.Position)] = l.Weight
			}
		}
	}
	for _, f := range h.Functions {
		sums.FunctionInclusive[f.Symbol] = f.Inclusive
		for _, call := range f.Callers {
			sums.Callers[fmt.Sprint(f.Symbol, " < ", call.Symbol, " ", spell(call.At))] = call.Count
		}
	}
	return sums
}

// The program has threads, inlined calls, and a function that calls itself from two lines.
func TestInclusiveWeightsAndCallersAgreeWithPerf(t *testing.T) {
	root := toolchain.Copy(t, "testdata/stacks/threads")
	want := referenceSums(t, filepath.Join(root, "stacks.tsv"))
	for _, name := range []string{"perf.data", "perf.txt"} {
		s := Load(t.Context(), Request{Root: root, Settings: config.Settings{Profiles: []string{name}}}, nil)
		if s.Failure != nil {
			t.Fatal(s.Failure)
		}
		if diff := cmp.Diff(want, sumsOf(s.Heat)); diff != "" {
			t.Errorf("%s (-perf +hotlens):\n%s", name, diff)
		}
	}
}
