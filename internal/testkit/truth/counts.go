package truth

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A Line is a line of source.
type Line struct {
	Path   string
	Number int
}

func (l Line) String() string { return fmt.Sprintf("%s:%d", l.Path, l.Number) }

func compareLines(a, b Line) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Number, b.Number))
}

// A Function is a symbol, and how often its first instruction ran.
type Function struct {
	Symbol  string
	Entries uint64
}

// Counts say how often each line and function ran. They leave out those that did not.
type Counts struct {
	// Lines holds the count of each line's most executed instruction, taken per
	// copy of the code (each function, each inlined instance) and summed.
	Lines     map[Line]uint64
	Functions []Function // by name, which may repeat
}

// Counts returns what ran. A binary without line tables gives functions only.
func (t *Trace) Counts(ctx context.Context) (*Counts, error) {
	lines, err := t.lineCounts(ctx)
	if err != nil {
		return nil, err
	}
	return &Counts{Lines: lines, Functions: t.functionCounts()}, nil
}

// A frame is one of llvm-symbolizer's.
type frame struct {
	FileName, FunctionName, StartAddress string
	Line, Column, Discriminator          int
}

// A lineCopy is a line's code in one function or inlined instance.
type lineCopy struct {
	line                     Line
	function, inlined, calls string
}

func copyOf(frames []frame) lineCopy {
	inner, outer := frames[0], frames[len(frames)-1]
	var calls strings.Builder
	for _, f := range frames[1:] {
		fmt.Fprintln(&calls, f.FileName, f.Line, f.Column, f.Discriminator)
	}
	// gcc's f.cold is part of f.
	return lineCopy{
		line:     Line{path.Clean(inner.FileName), inner.Line},
		function: cmp.Or(outer.StartAddress, strings.TrimSuffix(outer.FunctionName, ".cold")),
		inlined:  strings.TrimSuffix(inner.FunctionName, ".cold"),
		calls:    calls.String(),
	}
}

// symbolize returns the frames of each address, innermost first.
func symbolize(ctx context.Context, binary string, addresses []uint64) ([][]frame, error) {
	var input bytes.Buffer
	for _, address := range addresses {
		fmt.Fprintf(&input, "%#x\n", address)
	}
	cmd := toolchain.Command(ctx, "", "llvm-symbolizer", "--obj="+binary, "--output-style=JSON")
	cmd.Stdin = &input
	out, err := toolchain.Output(cmd)
	if err != nil {
		return nil, err
	}
	frames := make([][]frame, len(addresses))
	answers := json.NewDecoder(bytes.NewReader(out))
	for i, address := range addresses {
		var answer struct{ Symbol []frame }
		if err := answers.Decode(&answer); err != nil {
			return nil, fmt.Errorf("llvm-symbolizer's answer for %#x: %w", address, err)
		}
		frames[i] = answer.Symbol
	}
	return frames, nil
}

// Lines returns llvm-symbolizer's lines for each ELF address: that of the code, then
// those of the inlined calls that lead to it. A Number is 0 where there is no line.
func Lines(ctx context.Context, binary string, addresses []uint64) ([][]Line, error) {
	frames, err := symbolize(ctx, binary, addresses)
	lines := make([][]Line, len(frames))
	for i := range frames {
		for _, f := range frames[i] {
			if len(frames[i]) == 1 && f.FunctionName == "" {
				f.Line = 0 // padding, which the line table's last row runs on into
			}
			lines[i] = append(lines[i], Line{path.Clean(f.FileName), f.Line})
		}
	}
	return lines, err
}

func (t *Trace) lineCounts(ctx context.Context) (map[Line]uint64, error) {
	addresses := slices.Sorted(maps.Keys(t.hits))
	frames, err := symbolize(ctx, t.binary, addresses)
	if err != nil {
		return nil, err
	}
	copies := map[lineCopy]uint64{}
	for i, address := range addresses {
		if len(frames[i]) > 0 && frames[i][0].Line != 0 {
			c := copyOf(frames[i])
			copies[c] = max(copies[c], t.hits[address])
		}
	}
	lines := map[Line]uint64{}
	for c, count := range copies {
		lines[c.line] += count
	}
	return lines, nil
}

func (t *Trace) functionCounts() []Function {
	var functions []Function
	for _, s := range t.symbols {
		kind := elf.ST_TYPE(s.Info)
		isCode := (kind == elf.STT_FUNC || kind == elf.STT_NOTYPE) && s.Section != elf.SHN_UNDEF && s.Section < elf.SHN_LORESERVE
		if entries := t.hits[s.Value]; isCode && entries > 0 {
			functions = append(functions, Function{s.Name, entries})
		}
	}
	slices.SortStableFunc(functions, func(a, b Function) int { return strings.Compare(a.Symbol, b.Symbol) })
	return functions
}
