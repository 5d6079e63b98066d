package workspace

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/profile"
)

// The folders of testdata/blocks, as a folder's builds and runs are named.
const blocksBuild, blocksRun = "../blocks", "../../blocks/truth"

// newBlocksFolder returns a folder with the sources of testdata/blocks, some of its binaries, and a profile.
func newBlocksFolder(t *testing.T, name string, binaries ...string) (f *folder, text string) {
	f = &folder{T: t, Request: Request{Root: t.TempDir()}, clock: newFolder(t).clock}
	f.put(blocksBuild, append([]string{"app.c", "entries.s", name}, binaries...)...)
	f.Settings.Profiles = []string{name}
	return f, string(f.read(blocksBuild, name))
}

// edit rewrites the folder's profile, and loads it afresh.
func (f *folder) edit(text, pattern, replacement string) *Snapshot {
	f.Helper()
	edited := regexp.MustCompile(pattern).ReplaceAllString(text, replacement)
	if edited == text {
		f.Fatalf("nothing matches %s", pattern)
	}
	f.write(f.Settings.Profiles[0], []byte(edited))
	f.last = nil
	return f.load()
}

func functionNamed(s *Snapshot, name string) *heat.Function {
	for _, f := range s.Heat.Functions {
		if strings.Contains(f.Symbol, name) {
			return f
		}
	}
	return nil
}

func TestYAMLHasTheTrueCounts(t *testing.T) {
	for _, files := range [][]string{
		{"branch-19.yaml", "app"}, {"branch-22.yaml", "app", "app.bolt"}, {"depth-first.yaml", "app"},
		{"instr.yaml", "app"}, {"bat.yaml", "app", "app.bolt"}, {"bat.yaml", "app"},
	} {
		t.Run(strings.Join(files, " "), func(t *testing.T) {
			f, _ := newBlocksFolder(t, files[0], files[1:]...)
			s := f.load()
			f.showsCurrent(s, blocksRun)
			if counted := s.Heat.Metric.Basis == symbolized.Counted; counted != (files[0] == "instr.yaml") || s.Modules[0].Status != Verified {
				t.Errorf("basis %s, modules %v", s.Heat.Metric.Basis, s.Modules)
			}
			// main calls it at its start 60 times. Its loop and its other entries do not count.
			if first := functionNamed(s, "first"); first.Entries != 60 {
				t.Errorf("first has %d entries", first.Entries)
			}
		})
	}
}

func TestYAMLWithoutOffsetsCountsFunctions(t *testing.T) {
	f, _ := newBlocksFolder(t, "branch-16.yaml", "app")
	s := f.load()
	f.warns(s, "function-only")
	if step := functionNamed(s, "step"); step == nil || step.Entries != 60 || step.Line != 11 || step.Weight == 0 {
		t.Errorf("step is %+v", step)
	}
	if lost := s.Heat.Unattributed[symbolized.FunctionOnly]; lost != s.Heat.Total {
		t.Errorf("%d of %d is on no line", lost, s.Heat.Total)
	}
}

func TestSampleYAMLIsScaledBack(t *testing.T) {
	for _, event := range []string{"cycles", "cpu-clock"} {
		f, _ := newBlocksFolder(t, event+".yaml", "app")
		s := f.load()
		f.warns(s, "samples-by-block")
		// Each of these lines is one instruction, which has a sample for each time that it ran.
		for line, want := range map[int]uint64{6: 165, 8: 165, 9: 60, 13: 19, 15: 10} {
			if got := s.File(filepath.Join(f.Root, "entries.s")).Line(line); got == nil || got.Count != want || s.Heat.Metric.Name != event {
				t.Errorf("%s: line %d is %+v, want %d", event, line, got, want)
			}
		}
	}
}

func TestYAMLEntriesLeadToSource(t *testing.T) {
	const twice = "0xC560903F7FDC0D13" // the GUID
	for name, cursors := range map[string]map[string]string{
		"branch-22.yaml": {
			"'_ZL4step": "app.c:11", "0x1F0926AB0011": "entries.s:12", "off: 0x4, fid: 9": "app.c:8", "disc: 1": "entries.s:12",
			"{ blk: [ 2 ], ids: [ 1 ]": "app.c:7", "{ g: 1, cs: 3": "app.c:5", twice: "app.c:5",
		},
		"branch-19.yaml": {twice + ", id: 2": "app.c:7", twice + ", id: 4": "app.c:8"},
		// The second call is indirect, and only the note has its target.
		"bat.yaml": {"disc: 1": "entries.s:12", "disc: 2": "entries.s:15"},
	} {
		f, text := newBlocksFolder(t, name, "app", "app.bolt")
		s := f.load()
		for cursor, want := range cursors {
			e, _ := profile.EntryAt(text, strings.Index(text, cursor))
			if at, _ := s.Place(e.Place); fmt.Sprintf("%s:%d", filepath.Base(at.Path), at.Line) != want {
				t.Errorf("%s: %q leads to %v, want %s", name, cursor, at, want)
			}
		}
	}
}

func TestYAMLOfOtherCodeIsWithheld(t *testing.T) {
	for name, test := range map[string]struct{ profile, pattern, replacement string }{
		"a checksum of 19":          {"branch-19.yaml", `(0x2769D6478BDD2F8A\s+pseudo_probe_desc_hash: 0x)`, "${1}7"},
		"an inlined one's checksum": {"branch-22.yaml", `0x10010E8DC54E0`, "0x10010E8DC54E1"},
		"a block's size":            {"branch-22.yaml", `(?s)(_ZL4step.*?insns: +)`, "${1}4"},
		"a block's offset":          {"bat.yaml", `(?s)(_ZL4step.*?bid: {9,}1\s.*?hash: +0x\w+)\w\w\w\b`, "${1}FFF"},
	} {
		t.Run(name, func(t *testing.T) {
			f, text := newBlocksFolder(t, test.profile, "app", "app.bolt")
			s := f.edit(text, test.pattern, test.replacement)
			f.warns(s, binaries.CodeMismatch)
			if step, main := functionNamed(s, "step"), functionNamed(s, "main"); step != nil || main == nil || main.Stale {
				t.Errorf("step is %+v, and main %+v", step, main)
			}
		})
	}
}

func TestYAMLIsMatchedByBuildID(t *testing.T) {
	f, text := newBlocksFolder(t, "branch-22.yaml", "app")
	if s := f.edit(text, `build-id: \w\w`, "build-id: 00"); s.Cause() == nil || s.Cause().Code != binaries.CodeMismatch {
		t.Errorf("with another ID: %+v", s.Cause())
	}
	if err := os.Rename(filepath.Join(f.Root, "app"), filepath.Join(f.Root, "renamed")); err != nil {
		t.Fatal(err)
	}
	f.showsCurrent(f.edit(text, `build-id: \w+`, "build-id: '<unknown>'"), blocksRun)
}

// Whatever its numbers are, a profile loads or is refused, and no weight vanishes.
func TestYAMLWithAnyNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []string{"0", "1", "2", "3", "9", "0x11", "4294967295"}
	for _, name := range []string{"branch-16.yaml", "branch-22.yaml", "instr.yaml", "bat.yaml", "cycles.yaml"} {
		f, text := newBlocksFolder(t, name, "app")
		for range 30 {
			damaged := regexp.MustCompile(`\b(0x\w+|\d+)\b`).ReplaceAllStringFunc(text, func(n string) string {
				if random.IntN(40) > 0 {
					return n
				}
				return numbers[random.IntN(len(numbers))]
			})
			f.write(name, []byte(damaged))
			f.last = nil
			s := f.load()
			if s.Heat == nil {
				if s.Failure.Code != "profile-invalid" && s.Failure.Code != binaries.CodeMismatch {
					t.Fatalf("%+v of:\n%s", s.Failure, damaged)
				}
				continue
			}
			sum := s.Heat.UnattributedTotal()
			for _, line := range s.Heat.WithCost(heat.Self).RankedLines(1000) {
				sum += line.Weight
			}
			if sum != s.Heat.Total {
				t.Fatalf("%d of %d is accounted for in:\n%s", sum, s.Heat.Total, damaged)
			}
		}
	}
}
