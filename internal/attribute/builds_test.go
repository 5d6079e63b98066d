package attribute_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/profile"
)

func sieve(t *testing.T, name string) string {
	return filepath.Join(toolchain.Root(t), "testdata", "sieve", filepath.FromSlash(name))
}

func openSieve(t *testing.T, name string) *indexer.Binary {
	b, err := indexer.Open(sieve(t, name), indexer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

// draw samples n of the events in a complete profile, whose records of one kind have their count in a
// certain field. With slips, the first address of one in 300 is a byte too high.
func draw(complete, kind string, countField, n int, slips bool, random *rand.Rand) []byte {
	var events [][]string
	for line := range strings.Lines(complete) {
		if fields := strings.Fields(line); fields[0] == kind && !strings.Contains(line, "X:") {
			count, _ := strconv.Atoi(fields[countField])
			events = append(events, slices.Repeat([][]string{fields}, count)...)
		}
	}
	var text bytes.Buffer
	for i := range n {
		fields := slices.Clone(events[random.IntN(len(events))])
		if address, err := strconv.ParseUint(fields[1], 16, 64); err == nil && slips && i%300 == 0 {
			fields[1] = strconv.FormatUint(address+1, 16)
		}
		fields[countField] = "1"
		fmt.Fprintln(&text, strings.Join(fields, " "))
	}
	return text.Bytes()
}

// isUnchanged reports whether the profiled build has a function at the same address, with instructions of the same sizes.
func isUnchanged(f indexer.Symbol, build, profiled *indexer.Binary) bool {
	was := profiled.Symbols().At(f.Address)
	if was == nil || was.Name != f.Name {
		return false
	}
	now, _ := build.AppendInstructions(nil, f, nil)
	then, _ := profiled.AppendInstructions(nil, *was, nil)
	return slices.EqualFunc(now, then, func(a, b indexer.Instruction) bool { return a.Address == b.Address && a.Kind == b.Kind })
}

// Sampled profiles without a build ID, against the build that they are of and against others.
func TestRightAndWrongBuilds(t *testing.T) {
	profiled := openSieve(t, "original/app")
	for name, right := range map[string]bool{"original/app": true, "commented/app": true, "changed/app": false, "original/app.O0": false} {
		binary := openSieve(t, name)
		for _, source := range []struct {
			file, kind string
			countField int
		}{{"original/samples.preagg", "S", 2}, {"original/app.preagg", "B", 3}} {
			complete := string(toolchain.ReadFile(t, sieve(t, source.file)))
			for seed := range uint64(12) {
				n, slips := []int{30, 300, 3000}[seed%3], seed%2 == 1 && source.kind == "B" // only branch records slip
				text := draw(complete, source.kind, source.countField, n, slips, rand.New(rand.NewPCG(seed, 0)))
				withheld, current := currentFunctions(t, text, binary)
				what := fmt.Sprintf("%d of %s on %s, with slips %t", n, source.file, name, slips)
				if right && (withheld != 0 || len(current) == 0) {
					t.Errorf("%s: %.1f%% is withheld", what, 100*withheld)
				}
				for _, f := range current {
					if !isUnchanged(f, binary, profiled) {
						t.Errorf("%s: %s is shown as current", what, f.Name)
					}
				}
			}
		}
	}
}

// currentFunctions joins a profile with a binary, and returns the withheld share and the functions that have current counts.
func currentFunctions(t *testing.T, text []byte, binary *indexer.Binary) (withheld float64, current []indexer.Symbol) {
	p, err := profile.Read(t.Context(), bytes.NewReader(text), int64(len(text)))
	if err != nil {
		t.Fatal(err)
	}
	recording := attribute.NewRecording("sampled", p, p.Series[0])
	binding := attribute.Bind(recording.Parts[0], attribute.NewBuild(attribute.NewBinary(binary)), false)
	join := attribute.NewJoin(&symname.Memo{})
	join.Add(recording, map[*attribute.Part]*attribute.Binding{recording.Parts[0]: binding}, nil)
	for _, s := range join.Symbolized.Symbols {
		if s.Weight() > 0 && !s.Stale {
			current = append(current, s.Symbol)
		}
	}
	return binding.Fit.Withheld, current
}
