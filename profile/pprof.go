package profile

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/protobuf"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// maxPprofSize is ten times the size of a profile merged from a whole fleet.
const maxPprofSize = 1 << 30

// The fields of the message Profile that are looked into here, and not by pprof's reader alone.
const (
	pprofSampleType  = 1
	pprofSample      = 2
	pprofStringTable = 6
)

// isOfProfile reports whether the message Profile has such a field.
func isOfProfile(f protobuf.Field) bool {
	const (
		varintFields    = 1<<7 | 1<<8 | 1<<9 | 1<<10 | 1<<12 | 1<<13 | 1<<14 | 1<<15
		delimitedFields = 1<<1 | 1<<2 | 1<<3 | 1<<4 | 1<<5 | 1<<6 | 1<<11 | 1<<13
	)
	bit := uint64(1) << f.Number
	return f.Type == protobuf.Varint && bit&varintFields != 0 || f.Type == protobuf.Delimited && bit&delimitedFields != 0
}

// detectPprof has no magic number to go by. It wants fields of a Profile up to
// a sample type, or, where that comes late, up to the end of the head.
func detectPprof(h *head) bool {
	c := cursor.New(h.data)
	fields := 0
	for ; c.Len() > 0; fields++ {
		f := protobuf.Next(&c)
		if !isOfProfile(f) {
			return isLegacyPprof(h.data)
		}
		if f.Number == pprofSampleType && c.Err() == nil {
			return isValueType(f.Content) && (c.Len() == 0 || isOfProfile(protobuf.Next(&c)))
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

type pprofReader struct {
	*builder
	source  *pprofFile
	stacks  stackSet
	groups  []Observation // each stack with each set of labels, once
	groupOf []int32       // by sample
	values  []int64       // by sample, and then by type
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
	b.Revisions = unwrapBuildIDs(p.Profile)
	for _, m := range p.Mapping {
		b.mapped(Module{m.File, m.BuildID}, Mapping{m.Offset, saturate.Sub(m.Limit, m.Start)})
	}
	b.Elapsed, b.SourceModules, b.Folded = time.Duration(max(p.DurationNanos, 0)), map[string]string{}, map[PlaceID]bool{}
	b.SourceBuildIDs = map[string]string{}
	r := pprofReader{builder: b, source: p, stacks: newStackSet()}
	r.correctGoFiles()
	r.warnOfPruning()
	if err := r.readSamples(); err != nil {
		return err
	}
	for _, i := range pprofOrder(p.Profile) {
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
