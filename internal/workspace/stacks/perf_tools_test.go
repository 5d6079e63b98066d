//go:build tools

package stacks

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/profile"
)

const period = 100_000 // nanoseconds

// record runs a command under perf, which keeps its copies of binaries in dir.
func record(t *testing.T, dir string, args ...string) *profile.Profile {
	t.Helper()
	options := []string{"--buildid-dir", filepath.Join(dir, ".debug"), "record", "-q", "-o", "perf.data", "--no-bpf-event", "-m", "128", "-e", "cpu-clock:u", "-c", "100000"}
	toolchain.Run(t, dir, "perf", append(options, args...)...)
	return read(t, filepath.Join(dir, "perf.data"))
}

// perfsStacks returns the stack of each sample, as perf unwinds it.
func perfsStacks(t *testing.T, dir string) (stacks []string) {
	text := toolchain.Run(t, dir, "perf", "--buildid-dir", filepath.Join(dir, ".debug"), "script", "-i", "perf.data", "--no-inline", "--max-stack", "500", "-F", "tid,ip,dso")
	for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		var stack string
		for _, line := range strings.Split(block, "\n")[1:] {
			offset, path, _ := strings.Cut(strings.TrimSpace(line), " ")
			switch path = strings.Trim(path, "()"); {
			case path == "[unknown]": // perf adds this where it gives up
			case path != "[vdso]":
				stack += filepath.Base(path) + "+" + offset + " "
			case !strings.HasSuffix(stack, "kernel "):
				stack += "kernel "
			}
		}
		stacks = append(stacks, stack)
	}
	return stacks
}

// checkAgainstPerf pairs each of perf's stacks with one of ours that equals or extends it.
func checkAgainstPerf(t *testing.T, dir string, p *profile.Profile) {
	t.Helper()
	ours := map[string]uint64{}
	for _, s := range p.Series[0].Samples {
		var stack string
		for _, id := range s.Stack {
			stack += spell(p.Places[id]) + " "
		}
		ours[stack] += s.Weight / period
	}
	perfs := perfsStacks(t, dir)
	slices.SortFunc(perfs, func(a, b string) int { return len(b) - len(a) })
	var equal, extended int
	var unmatched []string
	for _, stack := range perfs {
		if ours[stack] > 0 {
			ours[stack]--
			equal++
			continue
		}
		unmatched = append(unmatched, stack)
		for longer, left := range ours {
			if left > 0 && strings.HasPrefix(longer, stack) {
				ours[longer]--
				extended, unmatched = extended+1, unmatched[:len(unmatched)-1]
				break
			}
		}
	}
	complete := shareOf(p, isComplete)
	t.Logf("%d samples: %d equal perf's, %d extend them, %d differ; %.2f%% are complete", len(perfs), equal, extended, len(unmatched), 100*complete)
	if len(perfs) < 500 || float64(len(unmatched)) > 0.005*float64(len(perfs)) || complete < 0.99 {
		t.Errorf("too few agree with perf's, or are complete. Some of perf's that differ:\n%s", strings.Join(unmatched[:min(len(unmatched), 10)], "\n"))
	}
}

// link links a program in a folder of its own.
func link(t *testing.T, compiler string, args ...string) (dir string) {
	dir = t.TempDir()
	toolchain.Run(t, "", compiler, append(args, "-O2", "-pthread", "-Wl,--build-id", "-o", filepath.Join(dir, "app"))...)
	return dir
}

func TestStacksAgreeWithPerf(t *testing.T) {
	const rounds = "60"
	object := filepath.Join(t.TempDir(), "tangle.o")
	toolchain.Run(t, "", "g++", "-O2", "-c", "testdata/tangle.cpp", "-o", object)
	t.Run("gcc", func(t *testing.T) {
		dir := link(t, "g++", object)
		checkAgainstPerf(t, dir, record(t, dir, "--call-graph", "dwarf", "./app", rounds))
		t.Run("compressed", func(t *testing.T) {
			checkAgainstPerf(t, dir, record(t, dir, "-z", "--call-graph", "dwarf", "./app", rounds))
		})
	})
	// perf does not unwind a binary without .eh_frame_hdr, so what counts here is that the stacks are complete.
	t.Run("static", func(t *testing.T) {
		dir := link(t, "g++", object, "-static")
		checkAgainstPerf(t, dir, record(t, dir, "--call-graph", "dwarf", "./app", rounds))
	})
	t.Run("clang", func(t *testing.T) {
		dir := link(t, "clang++", "testdata/tangle.cpp", "-fuse-ld=lld", "-Wl,--emit-relocs")
		checkAgainstPerf(t, dir, record(t, dir, "--call-graph", "dwarf", "./app", rounds))
		t.Run("BOLT", func(t *testing.T) {
			toolchain.Run(t, dir, "llvm-bolt", "app", "-instrument", "-instrumentation-file="+filepath.Join(dir, "app.fdata"), "-o", "counting")
			toolchain.Run(t, dir, filepath.Join(dir, "counting"), "2")
			toolchain.Run(t, dir, "llvm-bolt", "app", "-o", "app.bolt", "-data", "app.fdata", "-enable-bat",
				"-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions", "-split-all-cold", "-split-eh")
			checkAgainstPerf(t, dir, record(t, dir, "--call-graph", "dwarf", "./app.bolt", rounds))
		})
	})
}

// perf cannot unwind Go, so the program's own structure is the reference.
func TestGoStacks(t *testing.T) {
	named, stripped := filepath.Join(t.TempDir(), "app"), filepath.Join(t.TempDir(), "app")
	toolchain.Run(t, "", "go", "build", "-buildvcs=false", "-o", named, "./testdata/gowork")
	toolchain.Run(t, "", "llvm-strip", named, "-o", stripped)
	for name, c := range map[string]struct{ program, callGraph string }{
		"debug_frame": {named, "dwarf"}, "stripped": {stripped, "dwarf"}, "frame pointers": {named, "fp"}, "stripped frame pointers": {stripped, "fp"},
	} {
		t.Run(name, func(t *testing.T) {
			p := record(t, filepath.Dir(c.program), "--call-graph", c.callGraph, "./app")
			functions := functionsOf(t, p, named)
			inLeaf := shareOf(p, func(s profile.Sample) bool { return slices.Index(functions(s), "main.leaf") == 0 })
			right := shareOf(p, func(s profile.Sample) bool {
				return isComplete(s) && slices.Equal(functions(s), []string{"main.leaf", "main.middle", "main.main", "runtime.main", "runtime.goexit.abi0"})
			})
			t.Logf("%.1f%% are in the leaf, %.1f%% with its callers; %.1f%% are complete", 100*inLeaf, 100*right, 100*shareOf(p, isComplete))
			if inLeaf < 0.3 || right < 0.999*inLeaf {
				t.Error("the leaf's samples should all have its callers")
			}
		})
	}
}
