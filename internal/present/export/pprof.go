package export

import (
	"io"
	"math"
	"slices"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Pprof writes the samples in pprof's format, with their labels. It holds functions and lines but no
// addresses: after BOLT or a rebuild, those would lead a reader to the wrong instructions.
func Pprof(w io.Writer, s *workspace.Snapshot) error {
	p := profileOf(s)
	b := newPprofBuilder(p, s.Modules)
	metric := &pprof.ValueType{Type: wording.WeightName(p.Metric), Unit: p.Metric.Unit}
	b.out.SampleType, b.out.DefaultSampleType = []*pprof.ValueType{metric}, metric.Type
	samples := withoutTimes(p.Samples)
	withCounts := metric.Type != "samples" && slices.ContainsFunc(samples, func(s symbolized.Sample) bool { return s.Count > 0 })
	if withCounts {
		b.out.SampleType = []*pprof.ValueType{{Type: "samples", Unit: "count"}, metric}
	}
	b.out.DurationNanos = int64(s.Heat.Elapsed)
	b.out.Comments = append([]string{title(s)}, notes(s)...)

	for _, sample := range samples {
		out := b.sample(p.Stacks[sample.Stack], p.Labels[sample.Labels])
		if withCounts {
			out.Value = append(out.Value, int64(sample.Count))
		}
		out.Value = append(out.Value, int64(min(sample.Weight, math.MaxInt64)))
		b.out.Sample = append(b.out.Sample, out)
	}
	return b.out.Write(w)
}

// withoutTimes adds up the samples that differ only in when they were taken.
func withoutTimes(samples []symbolized.Sample) (sums []symbolized.Sample) {
	index := map[symbolized.Sample]int{}
	for _, s := range samples {
		key := symbolized.Sample{Stack: s.Stack, Labels: s.Labels}
		if _, ok := index[key]; !ok {
			index[key], sums = len(sums), append(sums, key)
		}
		sum := &sums[index[key]]
		sum.Count += s.Count
		saturate.Grow(&sum.Weight, s.Weight)
	}
	return sums
}

type pprofBuilder struct {
	out       *pprof.Profile
	table     *symbolized.FrameTable
	mappings  map[string]*pprof.Mapping
	locations map[symbolized.Ref]*pprof.Location
	functions map[functionInFile]*pprof.Function
}

// In pprof a line takes its file from its function, so a function with lines in two files needs two records.
type functionInFile struct {
	function *symbolized.Function
	path     string
}

func newPprofBuilder(p *symbolized.Profile, modules []workspace.Module) *pprofBuilder {
	b := &pprofBuilder{
		out: &pprof.Profile{}, table: symbolized.NewFrameTable(p), mappings: map[string]*pprof.Mapping{},
		locations: map[symbolized.Ref]*pprof.Location{}, functions: map[functionInFile]*pprof.Function{},
	}
	for _, m := range modules { // pprof takes the first mapping for the program
		b.mapping(m.Path).BuildID = m.BuildID
	}
	return b
}

func (b *pprofBuilder) sample(stack symbolized.Stack, labels symbolized.Labels) *pprof.Sample {
	s := &pprof.Sample{Label: map[string][]string{}}
	for _, label := range labels.List {
		s.Label[label.Key] = append(s.Label[label.Key], label.Value)
	}
	switch stack.End {
	case symbolized.EndComplete:
		s.Label["stack"] = []string{"complete"}
	case symbolized.EndIncomplete:
		s.Label["stack"] = []string{"incomplete"}
	}
	for _, ref := range stack.Frames {
		s.Location = append(s.Location, b.location(ref))
		if slices.ContainsFunc(b.table.At(ref), func(f symbolized.Frame) bool { return f.Stale }) {
			s.Label["stale"] = []string{"true"}
		}
	}
	return s
}

func (b *pprofBuilder) location(ref symbolized.Ref) *pprof.Location {
	if b.locations[ref] == nil {
		frames := b.table.At(ref)
		l := &pprof.Location{ID: uint64(len(b.locations) + 1), Mapping: b.mapping(frames[0].Function.Module)}
		for _, frame := range frames {
			l.Line = append(l.Line, pprof.Line{Function: b.function(frame), Line: int64(frame.Line)})
		}
		b.locations[ref], b.out.Location = l, append(b.out.Location, l)
	}
	return b.locations[ref]
}

func (b *pprofBuilder) function(frame symbolized.Frame) *pprof.Function {
	key := functionInFile{frame.Function, frame.Path}
	if b.functions[key] == nil {
		f := &pprof.Function{
			ID: uint64(len(b.functions) + 1), Filename: frame.Path,
			Name: wording.Plain(nameOf(frame.Function, symname.Demangle)), SystemName: frame.Function.Symbol,
		}
		if frame.Path == frame.Function.Path {
			f.StartLine = int64(frame.Function.Line)
		}
		b.functions[key], b.out.Function = f, append(b.out.Function, f)
	}
	return b.functions[key]
}

// mapping says that the binary is symbolized, so that no reader looks for it.
func (b *pprofBuilder) mapping(path string) *pprof.Mapping {
	if b.mappings[path] == nil {
		m := &pprof.Mapping{
			ID: uint64(len(b.mappings) + 1), File: path,
			HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true,
		}
		b.mappings[path], b.out.Mapping = m, append(b.out.Mapping, m)
	}
	return b.mappings[path]
}
