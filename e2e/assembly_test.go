//go:build tools

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/disasm"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/heat"
	reporting "github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

type listedInstruction struct {
	Address, Text, Path, Symbol, Target string
	Count                               uint64
	Taken                               *uint64
	Line                                int
	Cold, Unknown                       bool
}

// listAll returns the instructions of every function of the program that a profile counts, by symbol.
func listAll(t *testing.T, dir, binary, profile string) map[string][]listedInstruction {
	t.Helper()
	all := map[string][]listedInstruction{}
	for _, f := range reportIn(t, dir, "--binary", binary, profile).Functions {
		if f.Weight == 0 || f.Path == "" {
			continue
		}
		var listing struct{ Instructions []listedInstruction }
		out := toolchain.Run(t, dir, workshop.Hotlens(t), "annotate", "--json", "--no-cache", "--asm", "--function", f.Symbol, "--binary", binary, profile)
		must(t, json.Unmarshal([]byte(out), &listing))
		bySymbol := map[string][]listedInstruction{}
		for _, in := range listing.Instructions {
			bySymbol[in.Symbol] = append(bySymbol[in.Symbol], in)
		}
		for symbol, list := range bySymbol {
			if strings.HasPrefix(symbol, f.Symbol) { // the others are excerpts, where it was inlined
				all[symbol] = list
			}
		}
	}
	if len(all) < 5 {
		t.Fatalf("only %d symbols were listed", len(all))
	}
	return all
}

// checkAssembly checks the instructions of every function that ran. One load lists them all, where the command would need a load for each.
func (r measuredRun) checkAssembly(t *testing.T) {
	request := workspace.Request{Root: r.dir, Settings: config.Settings{Profiles: []string{"run/preagg.txt"}, Binaries: []string{"app"}}}
	s := workspace.Load(t.Context(), request, nil)
	if s.Failure != nil {
		t.Fatal(s.Failure)
	}
	listings, err := s.Assembly(t.Context(), request, assembly.Functions(s.Profile), disasm.Intel)
	must(t, err)
	var out bytes.Buffer
	must(t, reporting.AssemblyJSON(&out, s, &heat.File{}, reporting.Excerpt{}, listings))
	var listing struct{ Instructions []listedInstruction }
	must(t, json.Unmarshal(out.Bytes(), &listing))
	all := map[string][]listedInstruction{}
	for _, in := range listing.Instructions {
		all[in.Symbol] = append(all[in.Symbol], in)
	}
	if len(all) < 5 {
		t.Fatalf("only %d symbols were listed", len(all))
	}
	checkInstructions(t, r.dir, "app", "run", all)
}

func TestAssembly(t *testing.T) {
	t.Parallel()
	r := measure(t, toolchain.Program{Compiler: "clang", Flags: []string{"-fno-pie", "-no-pie"}})
	optimize(t, r.dir, toolchain.LLVM, "app.bolt")
	r.trace(t, "app.bolt", "optimized")

	t.Run("as compiled", func(t *testing.T) {
		all := listAll(t, r.dir, "app", "run/preagg.txt")
		checkInstructions(t, r.dir, "app", "run", all)
		var addresses []uint64
		var lines []int
		for _, list := range all {
			for _, in := range list {
				addresses, lines = append(addresses, number(t, in.Address[2:], 16)), append(lines, in.Line)
			}
		}
		want, err := truth.Lines(t.Context(), filepath.Join(r.dir, "app"), addresses)
		must(t, err)
		for i, frames := range want {
			if lines[i] != frames[0].Number {
				t.Errorf("%#x is on line %d, want %v", addresses[i], lines[i], frames[0])
			}
		}
	})
	t.Run("after BOLT", func(t *testing.T) {
		if !checkInstructions(t, r.dir, "app.bolt", "optimized", listAll(t, r.dir, "app.bolt", "optimized/preagg.txt")) {
			t.Error("no cold instruction ran")
		}
	})
	t.Run("samples after BOLT", func(t *testing.T) {
		sampleEveryInstruction(t, r.dir)
		sampled := movedInstructions(t, r.dir, "app.bolt")
		for _, list := range listAll(t, r.dir, "app.bolt", "perf.data") {
			for _, in := range list {
				if want := slices.Contains(sampled, number(t, in.Address[2:], 16)); in.Count > 1 || (in.Count == 1) != want {
					t.Errorf("%s %s has %d samples", in.Address, in.Text, in.Count)
				}
			}
		}
	})
	t.Run("another build", func(t *testing.T) {
		args := []string{"annotate", "--asm", "--function", "main", "--binary", "app.bolt", "optimized/preagg.txt"}
		if out, status := runHotlens(t, r.dir, args...); status != 0 || !strings.Contains(out, "┌ loop") || !strings.Contains(out, "taken") {
			t.Fatalf("status %d:\n%s", status, out)
		}
		// The input is the same, so history still has the lines' counts.
		must(t, os.Remove(filepath.Join(r.dir, "app.bolt")))
		optimize(t, r.dir, toolchain.LLVM, "app.bolt", "-reorder-blocks=reverse")
		if out, status := runHotlens(t, r.dir, args...); status != 1 || !strings.Contains(out, "is not the build that was profiled") {
			t.Errorf("after BOLT ran again, status %d:\n%s", status, out)
		}
		args = []string{"annotate", "--asm", "--function", "main", "--binary", "app", "run/preagg.txt"}
		if out, status := runHotlens(t, r.dir, args...); status != 0 {
			t.Fatalf("status %d:\n%s", status, out)
		}
		toolchain.Run(t, r.dir, "cp", workshop.Program(t, toolchain.Program{Compiler: "gcc", Flags: []string{"-fno-pie", "-no-pie"}}), "app")
		if out, status := runHotlens(t, r.dir, args...); status != 1 || !strings.Contains(out, "is not the build that was profiled") {
			t.Errorf("after a rebuild, status %d:\n%s", status, out)
		}
	})
}

// checkInstructions compares listings with llvm-objdump and with the trace in a folder. It reports whether cold code ran.
func checkInstructions(t *testing.T, dir, binary, folder string, all map[string][]listedInstruction) (coldRan bool) {
	counts, taken := map[uint64]uint64{}, map[uint64]uint64{}
	for line := range strings.Lines(string(toolchain.ReadFile(t, filepath.Join(dir, folder, "addresses.tsv")))) {
		fields := strings.Fields(line)
		counts[number(t, strings.TrimPrefix(fields[0], "0x"), 16)] = number(t, fields[1], 10)
	}
	for line := range strings.Lines(string(toolchain.ReadFile(t, filepath.Join(dir, folder, "preagg.txt")))) {
		if fields := strings.Fields(line); fields[0] == "B" && !strings.Contains(fields[1], ":") {
			taken[number(t, fields[1], 16)] += number(t, fields[3], 10)
		}
	}
	// Several static functions can have one name, so llvm-objdump's symbols go by their first addresses.
	symbols, instruction := map[string][][]string{}, regexp.MustCompile(`(?m)^ *([0-9a-f]+): +\t(.*)$`)
	for text := range strings.SplitSeq(toolchain.Run(t, dir, "llvm-objdump", "-d", "--no-show-raw-insn", binary), "\n\n") {
		if list := instruction.FindAllStringSubmatch(text, -1); len(list) > 0 {
			symbols["0x"+list[0][1]] = list
		}
	}
	checked := 0
	for symbol, list := range all {
		var want [][]string
		for _, in := range list {
			if next := symbols[in.Address]; next != nil {
				checkOnlyPadding(t, want, counts)
				want = next
			}
			if len(want) == 0 {
				t.Fatalf("%s has %+v, which llvm-objdump does not", symbol, in)
			}
			address := number(t, want[0][1], 16)
			if in.Address != "0x"+want[0][1] || in.Count != counts[address] || in.Unknown {
				t.Fatalf("%s has %+v, want %s with a count of %d", symbol, in, want[0][0], counts[address])
			}
			want = want[1:]
			isConditional := in.Text[0] == 'j' && !strings.HasPrefix(in.Text, "jmp")
			if isConditional && in.Count > 0 && (in.Taken == nil || *in.Taken != taken[address]) {
				t.Errorf("%s %s is not taken %d times", in.Address, in.Text, taken[address])
			}
			if strings.HasPrefix(in.Text, "call 0x") && !strings.HasSuffix(in.Text, ">") {
				t.Errorf("%s %s names no callee", in.Address, in.Text)
			}
			coldRan, checked = coldRan || in.Cold && in.Count > 0, checked+1
		}
		checkOnlyPadding(t, want, counts)
	}
	t.Logf("%d instructions", checked)
	return coldRan
}

// checkOnlyPadding checks what llvm-objdump lists between the end of a symbol and the next one.
func checkOnlyPadding(t *testing.T, rest [][]string, counts map[uint64]uint64) {
	t.Helper()
	for _, in := range rest {
		if counts[number(t, in[1], 16)] > 0 {
			t.Errorf("the listing lacks %s", in[0])
		}
	}
}

// A pprof profile has lines of its own, which a listing cannot go by.
func TestAssemblyOfARecording(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	build := func(factor string) {
		toolchain.WriteFile(t, filepath.Join(dir, "spin.c"), "int main(void) {\n  for (volatile unsigned i = 0, n = 1; i < 50000000; i++) n *= "+factor+";\n}\n")
		toolchain.Run(t, dir, "gcc", "-O2", "-g", "-Wl,--build-id", "spin.c", "-o", "spin")
	}
	build("12345")
	if out, status := runHotlens(t, dir, "record", "--", "./spin"); status != 0 {
		t.Fatalf("status %d:\n%s", status, out)
	}
	args := []string{"annotate", "--asm", "--function", "main"}
	sampledInLoop := regexp.MustCompile(`(?m)^ *[\d.]+% .* │ `)
	if out, status := runHotlens(t, dir, args...); status != 0 || !strings.Contains(out, "0x3039") || !sampledInLoop.MatchString(out) {
		t.Errorf("status %d:\n%s", status, out)
	}
	source := filepath.Join(dir, "spin.c")
	toolchain.WriteFile(t, source, "// one more line\n"+string(toolchain.ReadFile(t, source)))
	if out, status := runHotlens(t, dir, args...); status != 0 || !strings.Contains(out, "spin.c:3  for (") {
		t.Errorf("after an edit, status %d:\n%s", status, out)
	}
	build("54321")
	if out, status := runHotlens(t, dir, args...); status != 1 || !strings.Contains(out, "Profile it again") {
		t.Errorf("after a rebuild, status %d:\n%s", status, out)
	}
}
