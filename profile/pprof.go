package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// maxPprofSize is ten times the size of a profile merged from a whole fleet.
const maxPprofSize = 1 << 30

// The fields of the message Profile that detection looks into.
const (
	pprofSampleType  = 1
	pprofStringTable = 6
)

// pprofField reads a field of the message Profile, and fails c if it cannot be one.
func pprofField(c *cursor.Cursor) (number uint64, content []byte, ok bool) {
	const (
		varint, delimited = 0, 2
		varintFields      = 1<<7 | 1<<8 | 1<<9 | 1<<10 | 1<<12 | 1<<13 | 1<<14 | 1<<15
		delimitedFields   = 1<<1 | 1<<2 | 1<<3 | 1<<4 | 1<<5 | 1<<6 | 1<<11 | 1<<13
	)
	tag := c.ULEB()
	number = tag >> 3
	switch bit := uint64(1) << number; {
	case tag&7 == varint && bit&varintFields != 0:
		c.ULEB()
	case tag&7 == delimited && bit&delimitedFields != 0:
		content = c.Bytes(c.ULEB())
	default:
		return 0, nil, false
	}
	return number, content, true
}

// detectPprof has no magic number to go by. It wants fields of a Profile up to
// a sample type, or, where that comes late, up to the end of the head.
func detectPprof(h *head) bool {
	c := cursor.New(h.data)
	fields := 0
	for ; c.Len() > 0; fields++ {
		number, content, ok := pprofField(&c)
		if !ok {
			return isLegacyPprof(h.data)
		}
		if number == pprofSampleType && c.Err() == nil {
			_, _, more := pprofField(&c)
			return isValueType(content) && (more || c.Err() != nil)
		}
	}
	const convincing = 100
	return !h.whole && fields > convincing && bytes.IndexByte(h.data, 0) >= 0
}

// isValueType looks for the indexes of two strings: a name and a unit.
func isValueType(content []byte) bool {
	const nameTag, unitTag = 1 << 3, 2 << 3
	c := cursor.New(content)
	return c.ULEB() == nameTag && c.ULEB() > 0 && (c.Len() == 0 || c.ULEB() == unitTag && c.ULEB() > 0) && c.Len() == 0
}

// isLegacyPprof knows the CPU and heap profiles of gperftools.
func isLegacyPprof(data []byte) bool {
	c := cursor.New(data)
	isCPU := c.U64() == 0 && c.U64() == 3 && c.U64() == 0 && c.U64() > 0 && c.U64() == 0 && c.Err() == nil
	line, _, _ := bytes.Cut(data, []byte("\n"))
	return isCPU || bytes.HasPrefix(line, []byte("heap profile: ")) && bytes.Contains(line, []byte("] @ heap"))
}

func parsePprof(data []byte) (*pprof.Profile, error) {
	parse := pprof.ParseData
	if !isLegacyPprof(data) {
		parse = pprof.ParseUncompressed // whose error is not that of the last legacy parser
	}
	p, err := parse(data)
	if err == nil {
		err = p.CheckValid()
	}
	if err == nil {
		return p, nil
	}
	for c, ok := cursor.New(data), true; ok && c.Len() > 0; {
		_, _, ok = pprofField(&c)
		if c.Err() != nil {
			return nil, &Error{Offset: int64(len(data)), Reason: "the file is cut short, within a field", Cure: cureCut}
		}
	}
	return nil, &Error{Reason: fmt.Sprintf("the file is damaged, or cut short at byte %d: %v", len(data), err), Cure: cureDamaged}
}

type pprofReader struct {
	*builder
	source  *pprof.Profile
	stacks  stackSet
	groups  []Observation // each stack with each set of labels, once
	groupOf []int         // parallel to source.Sample
}

func readPprof(in *input, b *builder) error {
	data, err := in.readAll(maxPprofSize)
	if err != nil {
		return err
	}
	p, err := parsePprof(data)
	if err != nil {
		return err
	}
	if err := checkSeries(len(p.SampleType)); err != nil {
		return err
	}
	if err := p.RemoveUninteresting(); err != nil { // as drop_frames and keep_frames ask
		return &Error{Reason: err.Error(), Cure: "Correct the profile's drop_frames or keep_frames."}
	}
	b.Revisions = unwrapBuildIDs(p)
	for _, m := range p.Mapping {
		b.mapped(Module{m.File, m.BuildID}, Mapping{m.Offset, saturate.Sub(m.Limit, m.Start)})
	}
	b.Elapsed, b.SourceModules, b.Folded = time.Duration(max(p.DurationNanos, 0)), map[string]string{}, map[PlaceID]bool{}
	b.SourceBuildIDs = map[string]string{}
	r := pprofReader{builder: b, source: p, stacks: newStackSet()}
	r.correctGoFiles()
	r.warnOfPruning()
	if err := r.readStacks(); err != nil {
		return err
	}
	for _, i := range pprofOrder(p) {
		r.addSeries(i)
	}
	return nil
}

// pprofOrder lists the sample types, the default first.
func pprofOrder(p *pprof.Profile) (order []int) {
	first := slices.IndexFunc(p.SampleType, func(t *pprof.ValueType) bool { return t.Type == p.DefaultSampleType })
	if first < 0 {
		first = len(p.SampleType) - 1
	}
	for i := range p.SampleType {
		if i == first {
			order = slices.Insert(order, 0, i)
		} else {
			order = append(order, i)
		}
	}
	return order
}

// maxPprofFrames bounds the stacks once inlined frames are spelled out, as a
// small file can repeat a deeply inlined location without end.
const maxPprofFrames = 1 << 27

func (r *pprofReader) readStacks() error {
	frames := map[*pprof.Location][]PlaceID{}
	var stack []PlaceID
	var labels []Label
	groups, total := map[Observation]int{}, 0
	for _, s := range r.source.Sample {
		stack = stack[:0]
		for _, l := range s.Location {
			ids, ok := frames[l]
			if !ok {
				ids = r.framesOf(l)
				frames[l] = ids
			}
			total += len(ids)
			if total > maxPprofFrames {
				return &Error{Reason: fmt.Sprintf("the stacks have more than %d frames in all", maxPprofFrames), Cure: "Merge fewer profiles."}
			}
			stack = append(stack, ids...)
		}
		if len(stack) == 0 {
			stack = append(stack, r.place(Place{}))
		}
		end, lost := endOf(s)
		if lost {
			r.groupOf = append(r.groupOf, lostGroup)
			continue
		}
		labels = appendLabels(labels[:0], s)
		if end != EndUnknown {
			labels = slices.DeleteFunc(labels, func(l Label) bool { return l.Key == stackLabel })
		}
		group := Observation{Sample: uint32(r.stacks.add(stack, end)), Labels: r.labelSet(labels)}
		i, ok := groups[group]
		if !ok {
			i, groups[group] = len(r.groups), len(r.groups)
			r.groups = append(r.groups, group)
		}
		r.groupOf = append(r.groupOf, i)
	}
	return nil
}

// stackLabel is the label in which hotlens record says how a stack ended, or that its samples were lost.
const stackLabel = "stack"

// lostGroup stands in groupOf for the samples that the profiler dropped.
const lostGroup = -1

func endOf(s *pprof.Sample) (end StackEnd, lost bool) {
	switch {
	case s.HasLabel(stackLabel, "complete"):
		return EndComplete, false
	case s.HasLabel(stackLabel, "incomplete"):
		return EndIncomplete, false
	}
	return EndUnknown, len(s.Location) == 0 && s.HasLabel(stackLabel, "lost")
}

func appendLabels(labels []Label, s *pprof.Sample) []Label {
	for key, values := range s.Label {
		for _, value := range values {
			labels = append(labels, Label{key, value})
		}
	}
	for key, values := range s.NumLabel {
		for _, value := range values {
			labels = append(labels, Label{key, strconv.FormatInt(value, 10)})
		}
	}
	return labels
}

// framesOf prefers the producer's own lines, but an address to a bare function name.
func (r *pprofReader) framesOf(l *pprof.Location) (ids []PlaceID) {
	hasFile := slices.ContainsFunc(l.Line, func(line pprof.Line) bool { return line.Function.Filename != "" })
	p := pprofAddress(l)
	if len(l.Line) == 0 || r.options.ByAddress && p.Module.BuildID != "" || !hasFile && p.Kind != Outside && p.Kind != Address {
		name := ""
		if n := len(l.Line); n > 0 {
			name = cmp.Or(l.Line[n-1].Function.SystemName, l.Line[n-1].Function.Name)
		}
		return []PlaceID{r.named(p, name)}
	}
	for _, line := range l.Line {
		f := line.Function
		source := SourceLine{f.Filename, lineNumber(line.Line), lineNumber(f.StartLine)}
		symbol := cmp.Or(f.SystemName, f.Name)
		ids = append(ids, r.place(Place{Kind: Source, Symbol: symbol, Source: source}))
		if l.IsFolded {
			r.Folded[ids[len(ids)-1]] = true
		}
		if l.Mapping != nil {
			r.SourceModules[symbol] = l.Mapping.File
			r.SourceBuildIDs[l.Mapping.File] = l.Mapping.BuildID
		}
	}
	return ids
}

func lineNumber(n int64) int32 {
	if n < 0 || n > math.MaxInt32 {
		return 0
	}
	return int32(n)
}

// pprofAddress takes an address as it is: producers have moved those of callers into the call.
func pprofAddress(l *pprof.Location) Place {
	m := l.Mapping
	switch {
	case l.Address == 0:
		return Place{}
	case inKernel(addr.Runtime(l.Address)):
		return Place{Kind: Kernel}
	case m == nil || m.File == "" && m.BuildID == "":
		return unmappedPlace(Module{}, addr.Runtime(l.Address))
	case m.Limit == 0: // the producer has dropped the range, and given ELF addresses
		return unmappedPlace(Module{m.File, m.BuildID}, addr.Runtime(l.Address))
	case l.Address < m.Start || l.Address >= m.Limit:
		return Place{}
	}
	return mappedPlace(Module{m.File, m.BuildID}, l.Address-m.Start+m.Offset)
}
