//go:build tools

package e2e

import (
	"bytes"
	"debug/elf"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
	"github.com/hotlens/hotlens/profile"
)

const (
	sampledRounds = "100000" // keep the C program busy for about a tenth of a second
	samplePeriod  = 100_000  // nanoseconds
)

// record runs perf record in dir, leaving the user's cache of binaries alone. Watching for BPF events would cost it a second.
func record(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return toolchain.Run(t, dir, "perf", append([]string{"record", "-q", "-N", "--no-bpf-event", "-o", "perf.data", "-c", strconv.Itoa(samplePeriod)}, args...)...)
}

func TestPerfDataAgreesWithPerfScript(t *testing.T) {
	t.Parallel()
	const run = "./app " + sampledRounds + " >/dev/null"
	for _, test := range []struct {
		name, compiler, linking string
		record                  []string
	}{
		{"lld-pie", "clang", "-pie", []string{"-e", "cpu-clock", "./app", sampledRounds}},
		{"bfd-fixed-compressed", "gcc", "-no-pie", []string{"-e", "cpu-clock:u", "-z", "./app", sampledRounds}},
		{"forks-and-events-piped", "clang", "-pie", []string{"-e", "cpu-clock:u,task-clock:u", "-o", "-", "sh", "-c", run + " & " + run + "; wait"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, test.compiler)
			flags := []string{"-O2", "-g", "-fno-omit-frame-pointer", "-Wl,--build-id=sha1"}
			if test.compiler == "clang" {
				flags = append(flags, "-fuse-ld=lld")
			}
			toolchain.Run(t, p.dir, p.compiler, append(flags, "-shared", "-fPIC", "machine.c", "-o", "libmachine.so")...)
			toolchain.Run(t, p.dir, p.compiler, append(flags, test.linking, "main.c", "tree.c", "codec/table.c", "store/table.c",
				"-L.", "-lmachine", "-Wl,-rpath,$ORIGIN", "-o", "app")...)
			if out := record(t, p.dir, append([]string{"-g"}, test.record...)...); slices.Contains(test.record, "-") {
				toolchain.WriteFile(t, filepath.Join(p.dir, "perf.data"), out)
			}
			text := toolchain.Run(t, p.dir, "perf", "script", "-i", "perf.data", "--no-inline", "--show-mmap-events", "--show-task-events")
			stacks := readStacks(t, text)
			want := weighStacks(t, p.dir, stacks)
			if library := filepath.Join(p.dir, "machine.c"); !want.has(library) {
				t.Fatalf("no sample is in %s", library)
			}

			report := reportIn(t, p.dir)
			want.checkChains(t, p.dir, "perf.data", stacks, report)
			for _, w := range report.Warnings {
				if w.Code == "source-missing" {
					t.Errorf("only the system's sources are missing, which calls for no warning: %s", w.Message)
				}
			}
			toolchain.WriteFile(t, filepath.Join(p.dir, "perf.txt"), text)
			want.checkChains(t, p.dir, "perf.txt", stacks, reportIn(t, p.dir, "perf.txt"))
		})
	}
}

func number(t *testing.T, digits string, base int) uint64 {
	t.Helper()
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// A stack is a sample as perf script prints it.
type stack struct {
	period uint64
	frames []fileOffset
}

type fileOffset struct {
	path   string // in brackets if it is no file
	offset uint64
}

var (
	samplePattern = regexp.MustCompile(`^\S.* (\d+) +(\S+): *\n`)
	framePattern  = regexp.MustCompile(`^\t *([0-9a-f]+) .* \((.*)\)\n`)
)

// readStacks returns the call chains of cpu-clock, with each caller's offset moved into its call.
func readStacks(t *testing.T, text string) (stacks []*stack) {
	t.Helper()
	var current *stack
	var inUserCode bool
	for line := range strings.Lines(text) {
		if m := samplePattern.FindStringSubmatch(line); m != nil {
			if current, inUserCode = (&stack{period: number(t, m[1], 10)}), false; strings.HasPrefix(m[2], "cpu-clock") {
				stacks = append(stacks, current)
			}
		} else if m := framePattern.FindStringSubmatch(line); m != nil {
			frame := fileOffset{m[2], number(t, m[1], 16)}
			if inUserCode {
				frame.offset--
			}
			current.frames, inUserCode = append(current.frames, frame), inUserCode || frame.offset>>63 == 0
		}
	}
	return stacks
}

// linesOf asks llvm-symbolizer for the lines of all the frames that are in a file.
func linesOf(t *testing.T, stacks []*stack) map[fileOffset][]truth.Line {
	t.Helper()
	offsets := map[string][]uint64{}
	for _, s := range stacks {
		for _, frame := range s.frames {
			if filepath.IsAbs(frame.path) && !slices.Contains(offsets[frame.path], frame.offset) {
				offsets[frame.path] = append(offsets[frame.path], frame.offset)
			}
		}
	}
	lines := map[fileOffset][]truth.Line{}
	for path, offsets := range offsets {
		found, err := truth.Lines(t.Context(), path, addressesOf(t, path, offsets))
		if err != nil {
			t.Fatal(err)
		}
		for i, offset := range offsets {
			lines[fileOffset{path, offset}] = found[i]
		}
	}
	return lines
}

func addressesOf(t *testing.T, path string, offsets []uint64) []uint64 {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	addresses := make([]uint64, len(offsets))
	for i, offset := range offsets {
		for _, p := range file.Progs {
			if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 && offset-p.Off < p.Filesz {
				addresses[i] = offset - p.Off + p.Vaddr
			}
		}
	}
	return addresses
}

// weights are what a reference tool makes of a sampled profile.
type weights struct {
	total           uint64
	flat, inclusive map[truth.Line]uint64
}

func newWeights() weights {
	return weights{flat: map[truth.Line]uint64{}, inclusive: map[truth.Line]uint64{}}
}

// weighStacks takes relative paths, as those of the C library are, to start in dir.
func weighStacks(t *testing.T, dir string, stacks []*stack) weights {
	t.Helper()
	w, lines := newWeights(), linesOf(t, stacks)
	for _, s := range stacks {
		w.total += s.period
		seen := map[truth.Line]bool{}
		for depth, frame := range s.frames {
			for i, line := range lines[frame] {
				if !filepath.IsAbs(line.Path) {
					line.Path = filepath.Join(dir, line.Path)
				}
				if line.Number > 0 && depth == 0 && i == 0 {
					w.flat[line] += s.period
				}
				if line.Number > 0 && !seen[line] {
					w.inclusive[line] += s.period
				}
				seen[line] = true
			}
		}
	}
	return w
}

func (w weights) has(path string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(w.flat)), func(l truth.Line) bool { return l.Path == path })
}

// check wants every line of a report to have the reference's weights, and no other line to have any.
func (w weights) check(t *testing.T, what string, report *truth.Report) {
	t.Helper()
	w.checkSelf(t, what, report)
	inclusive := &truth.Report{Lines: slices.Clone(report.Lines)}
	for i, l := range inclusive.Lines {
		inclusive.Lines[i].Count = max(l.Inclusive, l.Count)
	}
	checkScore(t, what+", inclusive", (&truth.Counts{Lines: w.inclusive}).ScoreLines(inclusive), 1)
}

func (w weights) checkSelf(t *testing.T, what string, report *truth.Report) {
	t.Helper()
	// On a busy machine perf loses samples, which hotlens adds to the total.
	if total := report.Total - report.UnattributedReasons["lost"]; total != w.total {
		t.Errorf("%s: the total is %d, want %d", what, total, w.total)
	}
	checkScore(t, what+", lines", (&truth.Counts{Lines: w.flat}).ScoreLines(report), 1)
}

// checkChains is check for chains of frame pointers, which are wrong wherever a function has no frame.
// They must be read exactly as perf prints them. The report then has them repaired: it may put back a caller
// that a leaf hid, and cut a chain that comes out of the C library, but keeps each chain within the program.
func (w weights) checkChains(t *testing.T, dir, name string, stacks []*stack, report *truth.Report) {
	t.Helper()
	w.checkSelf(t, name, report)
	if read := weighStacks(t, dir, stacksAsRead(t, filepath.Join(dir, name))); !maps.Equal(read.inclusive, w.inclusive) {
		t.Errorf("%s, chains as read (-perf +hotlens):\n%s", name, cmp.Diff(w.inclusive, read.inclusive))
	}
	var within []*stack
	for _, s := range stacks {
		end := slices.IndexFunc(s.frames, func(f fileOffset) bool { return f.path != filepath.Join(dir, "app") })
		if end > 0 {
			within = append(within, &stack{s.period, s.frames[:end]})
		}
	}
	got := map[truth.Line]uint64{}
	for _, l := range report.Lines {
		got[truth.Line{Path: l.Path, Number: l.Line}] = max(l.Inclusive, l.Count)
	}
	for line, least := range weighStacks(t, dir, within).inclusive {
		if got[line] < least {
			t.Errorf("%s: %v has an inclusive weight of %d, want at least %d", name, line, got[line], least)
		}
	}
	if len(within) == 0 {
		t.Errorf("%s: no sample is in the program", name)
	}
}

func stacksAsRead(t *testing.T, path string) (stacks []*stack) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.Read(t.Context(), bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	for _, sample := range p.Series[0].Samples {
		s := &stack{period: sample.Weight}
		for _, id := range sample.Stack {
			s.frames = append(s.frames, fileOffset{p.Places[id].Module.Path, p.Places[id].Offset})
		}
		stacks = append(stacks, s)
	}
	return stacks
}

// sudo perf record leaves such a file.
func TestUnreadablePerfDataIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	toolchain.Run(t, dir, "cp", workshop.Hotlens(t), "hotlens")
	record(t, dir, "true")
	toolchain.Run(t, dir, "chmod", "a+rx", "..", ".", "hotlens")
	toolchain.Run(t, dir, "chmod", "0", "perf.data")
	command := []string{"./hotlens", "report", "--no-cache"}
	if os.Getuid() == 0 {
		command = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, command...)
	}
	_, err := toolchain.Output(toolchain.Command(t.Context(), dir, command[0], command[1:]...))
	if err == nil || !strings.Contains(err.Error(), "perf.data: permission denied") {
		t.Errorf("got %v", err)
	}
}
