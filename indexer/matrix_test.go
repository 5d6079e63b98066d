//go:build tools

package indexer_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

var update = flag.Bool("update", false, "write the reference tools' answers beside the fixtures")

// TestMatrix builds every case of testdata/debug/build, and checks each instruction.
func TestMatrix(t *testing.T) {
	const script = "testdata/debug/build"
	names := strings.Fields(toolchain.Run(t, "", "bash", script))
	if *update {
		names = caseNames(t)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			toolchain.Run(t, "", "bash", script, name, dir)
			want := referenceAnswers(t, name, dir)
			checkFrames(t, openApp(t, dir, indexer.Options{}), want)
			if *update {
				var golden []byte
				for _, a := range want {
					golden = fmt.Appendln(golden, a)
				}
				toolchain.WriteFile(t, filepath.Join(casesDir, name, "frames.txt"), golden)
			}
		})
	}
}

func referenceAnswers(t *testing.T, name, dir string) []answer {
	reference := "app"
	if exists(filepath.Join(dir, "whole")) {
		reference = "whole"
	}
	addresses, names := disassemble(t, name, dir, reference)
	answers := symbolize(t, dir, reference, addresses)
	for _, a := range answers {
		if name, ok := names[a.address]; ok {
			a.frames[len(a.frames)-1].Symbol = name
		}
	}
	if strings.HasSuffix(name, "-dwz") {
		checkFrames(t, openApp(t, dir, indexer.Options{}), addr2line(t, dir, answers))
	}
	return answers
}

var (
	sectionLine     = regexp.MustCompile(`^Disassembly of section (.*):$`)
	labelLine       = regexp.MustCompile(`^[0-9a-f]+ <(.*)>:$`)
	instructionLine = regexp.MustCompile(`^ *([0-9a-f]+):\s`)
)

// disassemble returns the address of each instruction and, where llvm-symbolizer would only
// repeat the symbol before it, a better name: that of a PLT stub, or none for the code that BOLT left behind.
func disassemble(t *testing.T, name, dir, file string) (addresses []string, names map[indexer.Address]string) {
	tool := "objdump" // LLVM's does not name stubs that start with endbr64
	if strings.Contains(name, "aarch64") {
		tool = "llvm-objdump"
	}
	names = map[indexer.Address]string{}
	var section, stub string
	for line := range strings.SplitSeq(toolchain.Run(t, dir, tool, "-d", "--no-show-raw-insn", file), "\n") {
		if m := instructionLine.FindStringSubmatch(line); m != nil {
			addresses = append(addresses, "0x"+m[1])
			if strings.Contains(section, "plt") {
				names[parseAddress(t, "0x"+m[1])] = stub
			} else if strings.Contains(name, "bolt") && !strings.HasPrefix(section, ".text") {
				names[parseAddress(t, "0x"+m[1])] = unknown
			}
		} else if m := labelLine.FindStringSubmatch(line); m != nil {
			stub = "-"
			if target, ok := strings.CutSuffix(m[1], "@plt"); ok {
				stub = target + "@PLT"
			}
		} else if m := sectionLine.FindStringSubmatch(line); m != nil {
			section = m[1]
		}
	}
	return addresses, names
}

func parseAddress(t *testing.T, text string) indexer.Address {
	address, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		t.Fatal(err)
	}
	return indexer.Address(address)
}

func ask(t *testing.T, dir string, addresses []string, tool string, args ...string) string {
	cmd := toolchain.Command(t.Context(), dir, tool, args...)
	cmd.Stdin = strings.NewReader(strings.Join(addresses, "\n") + "\n")
	out, err := toolchain.Output(cmd)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func symbolize(t *testing.T, dir, file string, addresses []string) []answer {
	var answers []answer
	for line := range strings.Lines(ask(t, dir, addresses, "llvm-symbolizer", "--no-demangle", "--output-style=JSON", "-e", file)) {
		var reply struct {
			Address string
			Symbol  []struct {
				FunctionName, FileName, StartFileName  string
				Line, Column, Discriminator, StartLine uint32
			}
		}
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatal(err)
		}
		a := answer{address: parseAddress(t, reply.Address)}
		for _, s := range reply.Symbol {
			// It misses the file of a declaration in a split unit, or one that gcc put in the abbreviation.
			declared := path.Clean(cmp.Or(s.StartFileName, unknown))
			a.frames = append(a.frames, frame{
				cmp.Or(s.FunctionName, "-"),
				positionText(path.Clean(s.FileName), s.Line, s.Column, s.Discriminator),
				declarationText(declared, s.StartLine),
			})
		}
		answers = append(answers, a)
	}
	slices.SortFunc(answers, func(a, b answer) int { return cmp.Compare(a.address, b.address) })
	return answers
}

// addr2line reads dwz's output, which llvm-symbolizer cannot. It is asked only
// about positions in functions, since it gives some inlined calls the name of the symbol around them.
func addr2line(t *testing.T, dir string, known []answer) []answer {
	var addresses []string
	for _, a := range known {
		if a.frames[len(a.frames)-1].Declared != "-" {
			addresses = append(addresses, fmt.Sprintf("%#x", a.address))
		}
	}
	var answers []answer
	lines := strings.Split(strings.TrimSpace(ask(t, dir, addresses, "addr2line", "-afi", "-e", "app")), "\n")
	for len(lines) > 0 {
		if strings.HasPrefix(lines[0], "0x") {
			answers, lines = append(answers, answer{address: parseAddress(t, lines[0])}), lines[1:]
		}
		position, _, _ := strings.Cut(lines[1], " (discriminator")
		last := &answers[len(answers)-1]
		last.frames, lines = append(last.frames, frame{unknown, path.Clean(position) + ":" + unknown, unknown}), lines[2:]
	}
	return answers
}
