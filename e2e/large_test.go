//go:build tools

package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/perftest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A largeProgram is a generated C program with made-up profiles, for benchmarks that need inputs of any size.
// Its functions call each other through a pointer, so the binary allows every stack.
type largeProgram struct {
	b         *testing.B
	root      string
	stacks    int
	functions []largeFunction // the last is the long one, which calls nothing
	written   map[string]bool
}

type largeFunction struct {
	name, file  string
	line, lines int
	code        []indexer.Instruction
	call        indexer.Instruction
}

const (
	largeBody = `(int n) {
	for (int i = 0; i < n; i++)
		sink += i;
	if (n & 1)
		next(n - 1);
	sink ^= n;
}
`
	largeCallLine = 4        // from the start of a function
	largeBase     = 0x400000 // where the linker puts the start of a file that is not position-independent
)

// newLargeProgram has 500 functions, a long one with 200 loops, and 10,000 stacks, each times scale.
func newLargeProgram(b *testing.B, scale int) *largeProgram {
	const functionsInFile = 500
	p := &largeProgram{b: b, root: b.TempDir(), stacks: 10_000 * scale, written: map[string]bool{}}
	args := []string{"-g", "-no-pie", "-fno-omit-frame-pointer", "-o", "app"}
	addFile := func(name, text string) {
		toolchain.WriteFile(b, filepath.Join(p.root, name), text)
		args = append(args, name)
	}
	for i := range scale {
		file, text := fmt.Sprintf("part%d.c", i), []byte("extern long sink; extern void (*next)(int);\n")
		for k := range functionsInFile {
			lines := strings.Count(largeBody, "\n")
			f := largeFunction{name: fmt.Sprint("f", len(p.functions)), file: file, line: 2 + k*lines, lines: lines}
			p.functions, text = append(p.functions, f), append(text, "void "+f.name+largeBody...)
		}
		addFile(file, string(text))
	}
	loops := strings.Repeat("\tfor (int i = 0; i < n; i++)\n\t\tsink += i;\n", 200*scale)
	addFile("main.c", "long sink; void (*next)(int); int main(void) {}\nvoid loops(int n) {\n"+loops+"}\n")
	p.functions = append(p.functions, largeFunction{name: "loops", file: "main.c", line: 2, lines: strings.Count(loops, "\n") + 2})
	toolchain.Run(b, p.root, "gcc", args...)

	binary, err := indexer.Open(p.path("app"), indexer.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer binary.Close()
	for i := range p.functions {
		f := &p.functions[i]
		if f.code, err = binary.AppendInstructions(nil, *binary.Symbols().Named(f.name)[0], nil); err != nil {
			b.Fatal(err)
		}
		f.call = f.code[max(slices.IndexFunc(f.code, func(in indexer.Instruction) bool { return in.Kind == indexer.Call }), 0)]
	}
	return p
}

func (p *largeProgram) path(name string) string { return filepath.Join(p.root, name) }

// profile writes a profile if it is not there yet, and returns its name.
func (p *largeProgram) profile(name string) string {
	if !p.written[name] {
		write := map[string]func() []byte{
			"perf.data": p.perfData, "perf.txt": p.perfScript, "samply.json": p.samply,
			"cpu.pprof": func() []byte { return p.pprof(p.stacks, "samples", "cpu") },
			"heap.pprof": func() []byte {
				return p.pprof(5*p.stacks/2, "alloc_objects", "alloc_space", "inuse_objects", "inuse_space")
			},
			"app.fdata": p.fdata, "app.preagg": p.preAggregated, "app.prof": p.sampleProfile,
			"callgrind.out": p.callgrind, "lcov.info": p.lcov, "app.gcov.json": p.gcov, "cover.out": p.goCover,
		}[name]
		toolchain.WriteFile(p.b, p.path(name), write())
		p.written[name] = true
	}
	return name
}

// eachStack makes up stacks of 8 to 24 functions, innermost first, and a sampled instruction in the innermost.
// They start in f0, and each function has six callees, so nearly all stacks differ.
func (p *largeProgram) eachStack(n int, visit func(i int, stack []*largeFunction, at indexer.Address)) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		stack, next := make([]*largeFunction, 8+random.IntN(17)), 0
		for depth := range slices.Backward(stack) {
			stack[depth], next = &p.functions[next], (7*next+1+random.IntN(6))%(len(p.functions)-1)
		}
		const prologue = 2 // instructions, in which the frame pointer is still the caller's
		visit(i, stack, stack[0].code[prologue+random.IntN(len(stack[0].code)-2*prologue)].Address)
	}
}

func (f *largeFunction) returnAddress() uint64 { return uint64(f.call.Address) + uint64(f.call.Size) }

func (f *largeFunction) offset(a indexer.Address) uint64 { return uint64(a - f.code[0].Address) }

func (p *largeProgram) size() uint64 {
	return uint64(len(toolchain.ReadFile(p.b, p.path("app"))))
}

func (p *largeProgram) perfData() []byte {
	r := perftest.Recording{Events: []perftest.Event{{Name: "cycles", Fields: perftest.UsualFields | perftest.HasChain}}}
	r.Mmap(1, 0, largeBase, p.size(), 0, p.path("app"))
	p.eachStack(p.stacks, func(i int, stack []*largeFunction, at indexer.Address) {
		chain := []uint64{perftest.UserMarker, uint64(at)}
		for _, caller := range stack[1:] {
			chain = append(chain, caller.returnAddress())
		}
		r.Sample(0, 1, uint64(i+1)*250_000, uint64(at), 1000, perftest.Chain(chain...))
	})
	return []byte(r.File())
}

func (p *largeProgram) perfScript() []byte {
	app := p.path("app")
	text := fmt.Appendf(nil, "app 1 1.000000: PERF_RECORD_MMAP2 1/1: [%#x(%#x) @ 0 00:00 0 0]: r-xp %s\n", largeBase, p.size(), app)
	p.eachStack(p.stacks, func(i int, stack []*largeFunction, at indexer.Address) {
		text = fmt.Appendf(text, "app 1 %.6f: 1000 cycles: \n", 2+float64(i)/4000)
		for depth, f := range stack {
			if depth > 0 {
				at = indexer.Address(f.returnAddress())
			}
			text = fmt.Appendf(text, "\t%16x %s+%#x (%s)\n", uint64(at-largeBase), f.name, f.offset(at), app)
		}
		text = append(text, '\n')
	})
	return text
}

// pprof names its own lines, and has a label for the size of an object, as Go's profiles do.
func (p *largeProgram) pprof(stacks int, types ...string) []byte {
	out := &pprof.Profile{Period: 512 << 10}
	for _, name := range types {
		unit := map[string]string{"cpu": "nanoseconds", "alloc_space": "bytes", "inuse_space": "bytes"}[name]
		out.SampleType = append(out.SampleType, &pprof.ValueType{Type: name, Unit: cmp.Or(unit, "count")})
	}
	locations := map[*largeFunction][]*pprof.Location{} // by line
	for i := range p.functions {
		f := &p.functions[i]
		function := &pprof.Function{ID: uint64(i + 1), Name: f.name, Filename: p.path(f.file), StartLine: int64(f.line)}
		out.Function = append(out.Function, function)
		for line := range f.lines {
			l := &pprof.Location{ID: uint64(len(out.Location) + 1), Line: []pprof.Line{{Function: function, Line: int64(f.line + line)}}}
			out.Location, locations[f] = append(out.Location, l), append(locations[f], l)
		}
	}
	p.eachStack(stacks, func(i int, stack []*largeFunction, at indexer.Address) {
		size := int64(16 * (1 + i%40))
		s := &pprof.Sample{Value: []int64{1, size, 1, size}[:len(types)], NumLabel: map[string][]int64{"bytes": {size}}}
		s.Location = append(s.Location, locations[stack[0]][int(at)%stack[0].lines])
		for _, caller := range stack[1:] {
			s.Location = append(s.Location, locations[caller][largeCallLine])
		}
		out.Sample = append(out.Sample, s)
	})
	var data bytes.Buffer
	if err := out.Write(&data); err != nil {
		p.b.Fatal(err)
	}
	return data.Bytes()
}

func (p *largeProgram) samply() []byte {
	var stackOf, frameOf, prefixOf, addresses, times []int
	frames, stacks := map[uint64]int{}, map[[2]int]int{}
	p.eachStack(p.stacks, func(i int, stack []*largeFunction, at indexer.Address) {
		prefix := -1
		for depth, f := range slices.Backward(stack) {
			address := f.returnAddress() - 1
			if depth == 0 {
				address = uint64(at)
			}
			if _, ok := frames[address]; !ok {
				frames[address], addresses = len(addresses), append(addresses, int(address-largeBase))
			}
			key := [2]int{prefix, frames[address]}
			if _, ok := stacks[key]; !ok {
				stacks[key], prefixOf, frameOf = len(frameOf), append(prefixOf, prefix), append(frameOf, key[1])
			}
			prefix = stacks[key]
		}
		stackOf, times = append(stackOf, prefix), append(times, i)
	})
	type object = lsptest.Object
	meta := object{"preprocessedProfileVersion": 49, "interval": 1, "product": "app"}
	return slices.Concat([]byte(`{"meta":`), p.marshal(meta), []byte(`,"libs":`), p.marshal([]object{{"path": p.path("app")}}),
		[]byte(`,"threads":`), p.marshal([]object{{
			"name": "app", "pid": "1", "tid": "1",
			"samples":    object{"length": len(stackOf), "stack": stackOf, "time": times},
			"stackTable": object{"frame": frameOf, "prefix": prefixOf},
			"frameTable": object{"address": addresses, "func": make([]int, len(addresses))},
			"funcTable":  object{"resource": []int{0}}, "resourceTable": object{"lib": []int{0}},
		}}), []byte("}"))
}

func (p *largeProgram) marshal(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		p.b.Fatal(err)
	}
	return data
}

// eachInstruction makes up a count for every instruction.
func (p *largeProgram) eachInstruction(visit func(f *largeFunction, at indexer.Address, count int)) {
	for i := range p.functions {
		for _, in := range p.functions[i].code {
			visit(&p.functions[i], in.Address, 1+i%97)
		}
	}
}

func (p *largeProgram) fdata() []byte {
	text := []byte("no_lbr cycles\n")
	p.eachInstruction(func(f *largeFunction, at indexer.Address, count int) {
		text = fmt.Appendf(text, "1 %s %x %d\n", f.name, f.offset(at), count)
	})
	return text
}

func (p *largeProgram) preAggregated() []byte {
	text := []byte("E cycles\n")
	p.eachInstruction(func(_ *largeFunction, at indexer.Address, count int) {
		text = fmt.Appendf(text, "S %x %d\n", uint64(at), count)
	})
	return text
}

func (p *largeProgram) callgrind() []byte {
	text := fmt.Appendf(nil, "# callgrind format\nversion: 1\npositions: instr line\nevents: Ir\n\nob=%s\n", p.path("app"))
	total := 0
	p.eachInstruction(func(f *largeFunction, at indexer.Address, count int) {
		if f.offset(at) == 0 {
			text = fmt.Appendf(text, "fl=%s\nfn=%s\n", p.path(f.file), f.name)
		}
		text, total = fmt.Appendf(text, "%#x %d %d\n", uint64(at), f.line, count), total+count
	})
	return fmt.Appendf(text, "totals: %d\n", total)
}

// eachLine makes up a count for every line, file by file.
func (p *largeProgram) eachLine(visit func(f *largeFunction, line, count int)) {
	for i := range p.functions {
		for line := range p.functions[i].lines {
			visit(&p.functions[i], p.functions[i].line+line, 1+i%97)
		}
	}
}

func (p *largeProgram) sampleProfile() (text []byte) {
	p.eachLine(func(f *largeFunction, line, count int) {
		if line == f.line {
			text = fmt.Appendf(text, "%s:%d:%d\n", f.name, count*f.lines, count)
		}
		text = fmt.Appendf(text, " %d: %d\n", line-f.line, count)
	})
	return text
}

func (p *largeProgram) lcov() (text []byte) {
	records := map[string][]byte{}
	p.eachLine(func(f *largeFunction, line, count int) {
		if line == f.line {
			records[f.file] = fmt.Appendf(records[f.file], "FN:%d,%s\nFNDA:%d,%[2]s\n", line, f.name, count)
		}
		records[f.file] = fmt.Appendf(records[f.file], "DA:%d,%d\n", line, count)
	})
	for _, file := range slices.Sorted(maps.Keys(records)) {
		text = fmt.Appendf(text, "SF:%s\n%send_of_record\n", p.path(file), records[file])
	}
	return text
}

func (p *largeProgram) gcov() []byte {
	lines := map[string][]lsptest.Object{}
	p.eachLine(func(f *largeFunction, line, count int) {
		lines[f.file] = append(lines[f.file], lsptest.Object{"line_number": line, "function_name": f.name, "count": count, "unexecuted_block": false})
	})
	var files []lsptest.Object
	for _, file := range slices.Sorted(maps.Keys(lines)) {
		files = append(files, lsptest.Object{"file": file, "lines": lines[file]})
	}
	return p.marshal(lsptest.Object{"current_working_directory": p.root, "files": files})
}

func (p *largeProgram) goCover() []byte {
	text := []byte("mode: count\n")
	p.eachLine(func(f *largeFunction, line, count int) {
		text = fmt.Appendf(text, "%s:%d.1,%[2]d.80 1 %d\n", p.path(f.file), line, count)
	})
	return text
}
