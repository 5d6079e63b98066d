package profile

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile/internal/boltyaml"
)

// maxYAMLSize is several times the YAML of the largest programs.
const maxYAMLSize = 2000 << 20

// The origins of a profile.
const (
	originPerf  = "perf data aggregator"
	originFdata = "branch profile reader"
)

// detectYAML looks for BOLT's keys. They come late if a tool has sorted them.
func detectYAML(h *head) bool {
	has := func(key string) bool { return strings.Contains(h.text, key) }
	for line := range h.lines() {
		line = strings.TrimLeft(line, `-{" `)
		if line != "" && line[0] != '%' {
			opens := strings.HasPrefix(line, "header") || strings.HasPrefix(line, "functions")
			return opens && (has("profile-version") || has("binary-build-id") || has("bid") && has("insns"))
		}
	}
	return false
}

func readYAML(in *input, b *builder) error {
	text, err := in.readText(maxYAMLSize)
	if err != nil {
		return err
	}
	doc, err := boltyaml.Decode(text)
	if bad, ok := errors.AsType[*boltyaml.Error](err); ok {
		return &Error{Line: bad.Line, Reason: bad.Reason, Cure: yamlCure(bad.Fault)}
	}
	const bytesPerPlace = 100 // measured on CPython
	b.expect(int64(len(text)) / bytesPerPlace)
	r := newYAMLReader(b, doc)
	for i := range doc.Functions {
		if g := r.graph(&doc.Functions[i]); g.Arrivals > 0 || len(g.Blocks) > 0 {
			r.records.Graphs = append(r.records.Graphs, g)
		}
	}
	for _, d := range doc.Descriptors {
		r.placeAt(d.Span, r.probe(d.GUID, 0))
	}
	return r.classify()
}

func yamlCure(fault boltyaml.Fault) string {
	switch fault {
	case boltyaml.Cut:
		return cureCut
	case boltyaml.UnknownVersion:
		return "Write the profile as fdata, or with a BOLT that writes version 1."
	case boltyaml.Joined:
		return "Keep each profile in a file of its own, and name them all."
	}
	return cureBadLine
}

// yamlPlaces makes the Places of a document.
type yamlPlaces struct {
	module Module
	names  map[uint32]string // by function ID; "" for one that several have
}

func newYAMLPlaces(doc *boltyaml.Document) yamlPlaces {
	y := yamlPlaces{names: make(map[uint32]string, len(doc.Functions))}
	// Without an ID the binary is better found by its code than by a name that it may no longer have.
	if consistsOf(doc.BuildID, hexDigits) {
		y.module = Module{Path: doc.BinaryName, BuildID: strings.ToLower(doc.BuildID)}
	}
	for _, f := range doc.Functions {
		if name, taken := y.names[f.ID]; f.ID == 0 || taken && name != f.Name {
			f.Name = ""
		}
		y.names[f.ID] = f.Name
	}
	return y
}

func (y yamlPlaces) block(function string, index, offset uint32) Place {
	return Place{Kind: BlockIndex, Module: y.module, Symbol: function, Index: index, Offset: uint64(offset)}
}

func (y yamlPlaces) callee(c *boltyaml.Call) Place {
	switch name := y.names[c.Callee]; {
	case name == "":
		return Place{}
	case c.Entry == 0:
		return y.block(name, 0, 0)
	default:
		return Place{Kind: SecondaryEntry, Module: y.module, Symbol: name, Index: c.Entry}
	}
}

func (y yamlPlaces) probe(guid uint64, index uint32) Place {
	return Place{Kind: ProbeOfGUID, Module: y.module, Index: index, Offset: guid}
}

type yamlReader struct {
	*builder
	yamlPlaces
	doc       *boltyaml.Document
	records   *Series
	starts    map[uint32]PlaceID // by function ID
	checksums map[uint64]uint64  // by GUID
}

func newYAMLReader(b *builder, doc *boltyaml.Document) *yamlReader {
	r := &yamlReader{builder: b, yamlPlaces: newYAMLPlaces(doc), doc: doc, starts: map[uint32]PlaceID{}, checksums: map[uint64]uint64{}}
	events := strings.FieldsFunc(doc.Events, func(c rune) bool { return c == ',' || c == ' ' })
	switch {
	case !slices.Contains(doc.Flags, "sample"):
		r.records = b.series(Executions, Branches, unitCount)
	case len(events) == 1:
		r.records = b.series(metricOf(events[0]), Samples, unitCount)
	default:
		r.records = b.series(metricOf(""), Samples, unitCount)
	}
	// A function's place is first named where the function is listed, not where it is called.
	for _, f := range doc.Functions {
		if start := r.placeAt(f.NameSpan, r.block(f.Name, 0, 0)); r.names[f.ID] != "" {
			r.starts[f.ID] = start
		}
		r.checksums[f.Descriptor.GUID] = f.Descriptor.Checksum
	}
	for _, d := range doc.Descriptors {
		r.checksums[d.GUID] = d.Checksum
	}
	return r
}

func (r *yamlReader) placeAt(span boltyaml.Span, p Place) PlaceID {
	r.line = span.Line
	return r.place(p)
}

func (r *yamlReader) graph(f *boltyaml.Function) Graph {
	g := Graph{
		Start: r.placeAt(f.NameSpan, r.block(f.Name, 0, 0)), BlockCount: f.BlockCount, DepthFirst: r.doc.DepthFirst,
		Blocks: make([]Block, len(f.Blocks)), Probes: r.probes(f),
	}
	if r.records.Basis != Samples {
		g.Arrivals = f.Exec
	}
	scope := r.sites[g.Start].scope
	inside := func(span boltyaml.Span, index, offset uint32) PlaceID {
		r.line = span.Line
		return r.at(site{scope, index, uint64(offset)})
	}
	for i, b := range f.Blocks {
		g.Blocks[i] = Block{
			At: inside(b.Span, b.ID, 0), Index: b.ID, Offset: uint16(b.Hash), HasOffset: b.Hash != 0,
			Instructions: b.Instructions, Arrivals: b.Exec, Samples: yamlSamples(r.doc, &b),
		}
		saturate.Grow(&r.records.SampleCount, g.Blocks[i].Samples)
		// The translation note does not say how long a block is.
		r.Translated = r.Translated || b.Instructions == 0 && b.Hash != 0 && (b.ID == 0 || len(b.Calls) > 0)
	}
	for i, b := range f.Blocks {
		block := &g.Blocks[i]
		branches := make([]Branch, 0, len(b.Successors)+len(b.Calls))
		for _, s := range b.Successors {
			edge := Branch{From: block.At, Count: s.Count, Mispredicted: s.Mispredicted}
			if j, listed := g.Find(s.Block); listed {
				edge.To = g.Blocks[j].At
			} else {
				edge.To = inside(s.Span, s.Block, 0)
			}
			branches = append(branches, edge)
		}
		for _, c := range b.Calls {
			to, known := r.starts[c.Callee]
			if !known || c.Entry != 0 {
				to = r.placeAt(c.Span, r.callee(&c))
			}
			branches = append(branches, Branch{inside(c.Span, b.ID, c.Offset), to, c.Count, c.Mispredicted})
		}
		block.Successors, block.Calls = slices.Clip(branches[:len(b.Successors)]), branches[len(b.Successors):]
	}
	return g
}

// probes returns the probes and inlined functions that f mentions, each once.
func (r *yamlReader) probes(f *boltyaml.Function) (probes []Probe) {
	add := func(span boltyaml.Span, guid uint64, index uint32) {
		if guid != 0 {
			probes = append(probes, Probe{r.placeAt(span, r.probe(guid, index)), r.checksums[guid]})
		}
	}
	add(f.Descriptor.Span, f.Descriptor.GUID, 0)
	for _, node := range f.Inlined {
		add(node.Span, node.GUID, 0)
	}
	for i := range f.Blocks {
		for _, p := range f.Blocks[i].Probes {
			add(p.Span, p.GUID, p.Index)
		}
	}
	slices.SortFunc(probes, func(a, b Probe) int { return cmp.Compare(a.At, b.At) })
	return slices.Compact(probes)
}

// yamlSamples undoes BOLT's scaling of a block's samples: by 1000, and for events
// that each instruction causes, by the block's length.
func yamlSamples(doc *boltyaml.Document, b *boltyaml.Block) uint64 {
	const scale = 1000
	events, length := b.Events, uint64(max(b.Instructions, 1))
	if events > 0 && (strings.Contains(doc.Events, "cycles") || strings.Contains(doc.Events, "instructions")) {
		events = min(events, math.MaxUint64/length) * length
	}
	return events/scale + min(events%scale, 1) // BOLT rounded down
}

// classify sets the profile's basis, and warns of what the graphs cannot tell.
func (r *yamlReader) classify() error {
	graphs := r.records.Graphs
	hasOffsets := slices.ContainsFunc(graphs, func(g Graph) bool { return len(g.Blocks) > 0 && g.Blocks[0].HasOffset })
	switch sampled := r.records.Basis == Samples; {
	case sampled && r.records.SampleCount == 0:
		return &Error{Reason: "there are no samples", Cure: "perf2bolt writes none to YAML: use its fdata file, or the perf.data.", Empty: true}
	case !hasOffsets:
		r.warn("function-only", "Use the fdata file, or write the YAML with BOLT 19 or later.",
			"the profile does not say where its blocks are, so only whole functions have counts")
	case sampled:
		r.warn("samples-by-block", "Use the fdata or perf.data file, which has the samples by instruction.",
			"the profile has samples by basic block, so each block's are spread evenly over its instructions")
	}
	if !hasOffsets && r.doc.Origin == originPerf {
		for i := range graphs {
			addInnerArrivals(&graphs[i])
		}
	}
	if r.records.Basis != Samples && !r.Translated && mayBeInstrumented(r.doc) {
		r.records.Basis = Counted
	}
	return nil
}

// addInnerArrivals adds the recursive calls and the loops that perf2bolt 15 and 16 leave out of a function's count.
func addInnerArrivals(g *Graph) {
	for _, b := range g.Blocks {
		for _, branch := range slices.Concat(b.Successors, b.Calls) {
			if branch.To == g.Start {
				saturate.Grow(&g.Arrivals, branch.Count)
			}
		}
	}
}

// mayBeInstrumented reports whether a profile was converted from fdata, and shows
// no sign of sampling. YAML drops the returns that mark a sampled fdata file, so the
// test is for start-up code, which runs once and which sampling seldom sees.
func mayBeInstrumented(doc *boltyaml.Document) bool {
	started := false
	for _, f := range doc.Functions {
		name, _, _ := strings.Cut(f.Name, "/")
		started = started || f.Exec > 0 && slices.Contains([]string{"_start", "_init", "frame_dummy", "main"}, name)
		for _, b := range f.Blocks {
			if slices.ContainsFunc(b.Successors, func(s boltyaml.Successor) bool { return s.Mispredicted > 0 }) ||
				slices.ContainsFunc(b.Calls, func(c boltyaml.Call) bool { return c.Mispredicted > 0 }) {
				return false
			}
		}
	}
	return started && doc.Origin == originFdata
}
