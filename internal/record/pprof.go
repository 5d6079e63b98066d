//go:build linux && (amd64 || arm64)

package record

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/profile"
)

// The label that says how a stack ended, and its values.
const (
	labelStack      = "stack"
	stackComplete   = "complete"
	stackIncomplete = "incomplete"
	stackLost       = "lost" // the sample has no stack, and stands for those that the kernel dropped
)

// A profileWriter builds a pprof profile from the sums.
type profileWriter struct {
	*pprof.Profile
	mappings  map[*region]*pprof.Mapping
	locations map[location]*pprof.Location
	byModule  map[*module][]location
	functions map[pprof.Function]*pprof.Function // by their value without an ID
}

func (s *session) profile() *pprof.Profile {
	cpu := &pprof.ValueType{Type: "cpu", Unit: "nanoseconds"}
	w := profileWriter{
		Profile: &pprof.Profile{
			SampleType: []*pprof.ValueType{{Type: "samples", Unit: "count"}, cpu},
			TimeNanos:  s.target.started.UnixNano(), DurationNanos: int64(s.target.elapsed), Period: int64(s.samples.period),
		},
		mappings: map[*region]*pprof.Mapping{}, locations: map[location]*pprof.Location{},
		byModule: map[*module][]location{}, functions: map[pprof.Function]*pprof.Function{},
	}
	mean := s.samples.total.cpu / max(s.samples.total.count, 1)
	if s.samples.inCycles {
		cpu.Type, cpu.Unit, w.Period = "cycles", "count", mean
	}
	if s.Wall {
		w.SampleType = append(w.SampleType, &pprof.ValueType{Type: "wall", Unit: "nanoseconds"})
	}
	w.PeriodType = w.SampleType[len(w.SampleType)-1]
	w.DefaultSampleType = w.PeriodType.Type

	for _, key := range s.samples.keys {
		sample := w.addSample(s.samples.weights[key], key.labels())
		for id := key.id; id != 0; id = s.samples.nodes[id].caller {
			sample.Location = append(sample.Location, w.location(s.samples.nodes[id].location))
		}
	}
	if lost := s.samples.lost; lost > 0 {
		w.addSample(weight{count: lost, cpu: lost * mean}, map[string][]string{labelStack: {stackLost}})
	}
	for _, m := range s.modules.all {
		w.symbolize(m)
	}
	w.orderMappings(s.modules.all)
	return w.Profile
}

func (k sampleKey) labels() map[string][]string {
	labels := map[string][]string{
		profile.LabelPID: {strconv.Itoa(k.pid)}, profile.LabelTID: {strconv.Itoa(k.tid)},
		profile.LabelProcess: {k.process}, profile.LabelThread: {k.thread}, labelStack: {k.end},
	}
	maps.DeleteFunc(labels, func(_ string, values []string) bool { return values[0] == "" })
	return labels
}

func (w *profileWriter) addSample(sum weight, labels map[string][]string) *pprof.Sample {
	sample := &pprof.Sample{Value: []int64{sum.count, sum.cpu, int64(sum.wall)}[:len(w.SampleType)], Label: labels}
	w.Sample = append(w.Sample, sample)
	return sample
}

func (w *profileWriter) location(at location) *pprof.Location {
	if r := at.region; r != nil && r.module.isUnidentified() {
		at = location{} // a reader would look its address up in whatever file has that path by now
	}
	l := w.locations[at]
	if l != nil {
		return l
	}
	l = &pprof.Location{ID: uint64(len(w.Location) + 1)}
	w.Location, w.locations[at] = append(w.Location, l), l
	if r := at.region; r != nil {
		l.Mapping, l.Address = w.mapping(r), r.start+at.offset-r.offset
		w.byModule[r.module] = append(w.byModule[r.module], at)
	}
	return l
}

func (w *profileWriter) mapping(r *region) *pprof.Mapping {
	if w.mappings[r] == nil {
		w.mappings[r] = &pprof.Mapping{Start: r.start, Limit: r.start + r.size, Offset: r.offset, File: r.module.path, BuildID: r.module.buildID}
	}
	return w.mappings[r]
}

// orderMappings lists the mappings in the order that their modules were loaded. pprof takes the first for the program.
func (w *profileWriter) orderMappings(loaded []*module) {
	rank := map[*module]int{}
	for i, m := range loaded {
		rank[m] = i - len(loaded) // the kernel and generated code, which are not listed, come last
	}
	for i, r := range slices.SortedFunc(maps.Keys(w.mappings), func(a, b *region) int {
		return cmp.Or(rank[a.module]-rank[b.module], cmp.Compare(a.start, b.start))
	}) {
		w.mappings[r].ID = uint64(i + 1)
		w.Mapping = append(w.Mapping, w.mappings[r])
	}
}

// symbolize gives a module's locations their functions and lines, as far as its own file tells them.
// The rest keep their addresses, which a reader resolves with a separate debug file or BOLT's tables.
func (w *profileWriter) symbolize(m *module) {
	if len(w.byModule[m]) == 0 || m.file == nil || m.isOverwritten() {
		return
	}
	path := m.path // split debug info is looked for beside it
	if now, err := os.Stat(path); err != nil || !os.SameFile(now, m.opened) {
		path = fmt.Sprintf("/proc/self/fd/%d", m.file.Fd())
	}
	binary, err := indexer.Open(path, indexer.Options{})
	if err != nil {
		return
	}
	defer binary.Close()
	locations := map[indexer.Address][]*pprof.Location{}
	for _, at := range w.byModule[m] {
		if address, ok := m.object.Header().AddressOf(at.offset); ok {
			locations[indexer.Address(address)] = append(locations[indexer.Address(address)], w.locations[at])
		}
	}
	addresses := slices.Sorted(maps.Keys(locations))
	sources, hasLines := make([]indexer.Location, len(addresses)), false
	if info := binary.Info(); info.HasLines() && !info.Bolted {
		if found, err := binary.Locate(context.Background(), addresses, nil); err == nil && len(found.Unreadable) == 0 {
			sources, hasLines = found.Of, true
		}
	}
	for i, address := range addresses {
		lines := w.lines(sources[i], binary.Symbols().At(address))
		for _, l := range locations[address] {
			l.Line = lines
			l.Mapping.HasFunctions, l.Mapping.HasFilenames, l.Mapping.HasLineNumbers, l.Mapping.HasInlineFrames = hasLines, hasLines, hasLines, hasLines
		}
	}
}

// lines returns the frames of an instruction, the innermost first. symbol may be nil.
func (w *profileWriter) lines(source indexer.Location, symbol *indexer.Symbol) (lines []pprof.Line) {
	at := source.Position
	if source.Scope == nil && symbol != nil {
		return []pprof.Line{w.line(at, &indexer.Function{Symbol: symbol.Name})}
	}
	for scope := source.Scope; scope != nil; at, scope = scope.Call, scope.Parent {
		lines = append(lines, w.line(at, scope.Function))
	}
	return lines
}

func (w *profileWriter) line(at indexer.Position, declared *indexer.Function) pprof.Line {
	key := pprof.Function{SystemName: declared.Symbol}
	file := at.File
	if at.Line == 0 && declared.File != nil {
		file = declared.File
	}
	if file != nil {
		key.Filename = file.Path
	}
	if declaredIn, line := declared.Declaration(); file == declaredIn { // pprof has one file for the line and the declaration
		key.StartLine = int64(line)
	}
	f := w.functions[key]
	if f == nil {
		f = new(key)
		f.ID, f.Name = uint64(len(w.Function)+1), symname.Short(key.SystemName)
		w.Function, w.functions[key] = append(w.Function, f), f
	}
	return pprof.Line{Function: f, Line: int64(at.Line), Column: int64(at.Column)}
}
