package profile

import (
	"errors"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/profile/internal/sampleprof"
)

// maxSampleProfileSize is several times that of a binary profile of a whole fleet's largest program.
const maxSampleProfileSize = 2 << 30

func detectSampleProfile(h *head) bool {
	if sampleprof.IsBinary(h.data) {
		return true
	}
	// A time of day or a compiler's file:line:column passes for a header, so a body has to follow.
	lines, name := 0, ""
	for text := range h.lines() {
		l, err := sampleprof.ParseLine(text)
		lines++
		switch {
		case lines == 1 && (err != nil || l.Kind != sampleprof.Header):
			return false
		case lines == 1:
			name = l.Function().Name
		case l.Kind == sampleprof.Checksum, startsWithSite(text):
			return true
		}
	}
	return h.whole && lines <= 2 && (name == "main" || strings.HasPrefix(name, "_Z"))
}

// startsWithSite reports whether a line starts as those of a function's body do, whatever follows.
func startsWithSite(line string) bool {
	site, _, ok := strings.Cut(line, ":")
	return ok && isSpace(line[0]) && consistsOf(strings.TrimSpace(site), decimalDigits+".")
}

func readSampleProfile(in *input, b *builder) error {
	h, err := in.head()
	if err != nil {
		return err
	}
	read := readSampleText
	if sampleprof.IsBinary(h.data) {
		read = readSampleBinary
	}
	p, err := read(in, b)
	if err != nil {
		return err
	}
	basis := Branches
	if p.Probes {
		basis = Probes
	}
	c := contextBuilder{b, b.series(Executions, basis, unitCount), siteKind(p.Probes), p.Repeats, map[*sampleprof.Frame]int{}}
	c.ContextSensitive = p.Sensitive
	for _, f := range p.Functions {
		c.addOutermost(f)
	}
	return nil
}

func readSampleText(in *input, b *builder) (*sampleprof.Profile, error) {
	var r sampleprof.TextReader
	if err := in.eachLine(b, func(line string) error { return r.Add(b.line, line) }); err != nil {
		return nil, err
	}
	p, err := r.Finish()
	if err != nil {
		return nil, lineError(b.line, err, true)
	}
	return p, nil
}

func readSampleBinary(in *input, _ *builder) (*sampleprof.Profile, error) {
	data, err := in.readAll(maxSampleProfileSize)
	if err != nil {
		return nil, err
	}
	p, err := sampleprof.Decode(data)
	if e, ok := errors.AsType[*sampleprof.Error](err); ok {
		cures := [...]string{
			sampleprof.Damaged:     cureDamaged,
			sampleprof.Cut:         cureCut,
			sampleprof.Unsupported: "Convert it with `llvm-profdata merge --sample --text`, from the LLVM that wrote it.",
		}
		return nil, &Error{Offset: int64(e.Offset), Reason: e.Reason, Cure: cures[e.Fault]}
	}
	return p, err
}

func siteKind(probes bool) PlaceKind {
	if probes {
		return ProbeIndex
	}
	return LineOffset
}

func wholeFunction(name string) Place { return Place{Kind: WholeFunction, Symbol: name} }

// A contextBuilder turns the functions of a sample profile into contexts.
type contextBuilder struct {
	b *builder
	*Series
	kind    PlaceKind
	repeats bool
	callers map[*sampleprof.Frame]int
}

func (c *contextBuilder) site(function string, s sampleprof.Site) Site {
	return Site{c.b.place(Place{Kind: c.kind, Symbol: function, Offset: uint64(s.Index)}), s.Discriminator}
}

// open adds a context with no counts, for the calls of a function from a frame, which may be nil.
func (c *contextBuilder) open(function string, from *sampleprof.Frame) int {
	context := Context{Function: c.b.place(wholeFunction(function)), Caller: NoCaller}
	if from != nil {
		context.Caller, context.Call = c.callers[from], c.site(from.Name, from.Site)
	}
	c.Contexts = append(c.Contexts, context)
	return len(c.Contexts) - 1
}

func (c *contextBuilder) addOutermost(f *sampleprof.Function) {
	c.b.line = f.Line
	var fresh []*sampleprof.Frame
	for frame := f.Caller; frame != nil; frame = frame.Caller {
		if _, ok := c.callers[frame]; ok {
			break
		}
		fresh = append(fresh, frame)
	}
	for _, frame := range slices.Backward(fresh) {
		c.callers[frame] = c.open(frame.Name, frame.Caller)
	}
	index := c.open(f.Name, f.Caller)
	context := &c.Contexts[index]
	context.Entries, context.HasEntries = f.Head, true
	if f.Line > 0 && f.Caller == nil {
		c.b.Lines[context.Function] = int32(f.Line) // rather than a call of it
	}
	c.fill(index, f)
}

func (c *contextBuilder) fill(index int, f *sampleprof.Function) {
	counts := make([]Count, len(f.Records))
	for i, record := range f.Records {
		c.b.line = record.Line
		counts[i] = Count{Site: c.site(f.Name, record.Site), Count: record.Count}
		for _, target := range record.Targets {
			counts[i].Targets = append(counts[i].Targets, Target{c.b.place(wholeFunction(target.Name)), target.Count})
		}
	}
	context := &c.Contexts[index]
	context.Counts, context.Checksum = counts, f.Checksum
	for _, nested := range f.Nested {
		c.b.line = nested.Line
		call := c.site(f.Name, nested.Site)
		c.Contexts = append(c.Contexts, Context{Function: c.b.place(wholeFunction(nested.Name)), Caller: index, Call: call, Repeated: c.repeats})
		c.fill(len(c.Contexts)-1, nested)
	}
}
