package profile

import (
	"errors"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// fdata is BOLT's own text format. After optional headers, each line is one of
//
//	LOCATION LOCATION MISPREDICTED COUNT   an edge or a call
//	LOCATION COUNT                         a sample, after the header no_lbr
//	LOCATION LOCATION COUNT                a memory access
//
// where a location is KIND NAME OFFSET.
type fdataRecord struct {
	from, to            fdataLocation // a sample has only from
	memory              bool
	count, mispredicted uint64
}

type fdataLocation struct {
	start, end int // in its line
	name       string
	offset     uint64
	inSymbol   bool
}

func (l *fdataLocation) entry() Entry {
	e := Entry{Start: l.start, End: l.end, Name: l.name}
	if l.inSymbol {
		e.Place = Place{Kind: SymbolOffset, Symbol: l.name, Offset: l.offset}
	}
	return e
}

// symbol returns the name of the symbol that the location is in, or "".
func (l *fdataLocation) symbol() string {
	if l.inSymbol {
		return l.name
	}
	return ""
}

const (
	headerBolted  = "boltedcollection"
	headerSampled = "no_lbr"
)

// fdataHeader returns the header that a line is, or "", and the words after it.
func fdataHeader(line string) (header string, events []string) {
	f := fields{line: line}
	switch word := f.word(); {
	case strings.EqualFold(word, headerBolted) && !f.more():
		return headerBolted, nil
	case strings.EqualFold(word, headerSampled):
		return headerSampled, strings.Fields(line[f.pos:])
	}
	return "", nil
}

// fdataIsSampled reports whether the headers of a text include no_lbr.
func fdataIsSampled(text string) bool {
	for _, line := range linesOf(text) {
		if header, _ := fdataHeader(line); header != headerBolted && !isComment(line) {
			return header == headerSampled
		}
	}
	return false
}

func parseFdata(line string, sampled bool) (r fdataRecord, err error) {
	f := fields{line: line}
	r.memory = f.more() && line[f.pos] >= '3'
	r.from.parse(&f, r.memory)
	if r.memory || !sampled {
		r.to.parse(&f, r.memory)
	}
	if !r.memory && !sampled {
		r.mispredicted = f.decimal("a number of mispredictions")
	}
	r.count = f.decimal("a count")
	return r, f.end()
}

func (l *fdataLocation) parse(f *fields, memory bool) {
	kinds := "012" // no symbol, global, local
	if memory {
		kinds = "345"
	}
	kind := f.word()
	if len(kind) != 1 || kind[0] < kinds[0] || kind[0] > kinds[2] {
		f.expected("the kind of a location (a digit)", kind)
	}
	l.start = f.pos - len(kind)
	l.name = unescape(f.word())
	l.offset = f.hex("a hexadecimal offset")
	l.end = f.pos
	l.inSymbol = kind != kinds[:1] && l.name != "[unknown]"
}

func unescape(name string) string {
	if strings.IndexByte(name, '\\') < 0 {
		return name
	}
	var plain []byte
	for i := 0; i < len(name); i++ {
		if name[i] == '\\' && i+1 < len(name) {
			i++
		}
		plain = append(plain, name[i])
	}
	return string(plain)
}

func detectFdata(h *head) bool {
	sampled := fdataIsSampled(h.text)
	return h.mostly(func(line string) bool {
		if header, _ := fdataHeader(line); header != "" {
			return true
		}
		// A table of numbers can parse as records.
		r, err := parseFdata(line, sampled)
		return err == nil && !consistsOf(r.from.name, decimalDigits+".-") && !consistsOf(r.to.name, decimalDigits+".-")
	})
}

type fdataReader struct {
	*builder
	sampled  bool
	metric   string
	records  *Series // nil among the headers
	evidence instrumentationEvidence
	symbols  map[string]uint32 // their scopes
	current  uint32            // the scope that the last record started in, as the next one mostly does
}

func readFdata(in *input, b *builder) error {
	const bytesPerPlace = 40 // measured on CPython, whose names are short
	b.expect(in.size / bytesPerPlace)
	r := fdataReader{builder: b, symbols: map[string]uint32{}}
	err := in.eachLine(b, r.read)
	if r.records != nil && !r.sampled && !b.Translated && r.evidence.plausible() {
		r.records.Basis = Counted
	}
	return err
}

func (r *fdataReader) read(line string) error {
	if isComment(line) {
		return nil
	}
	record, err := parseFdata(line, r.sampled)
	if err == nil {
		r.add(&record)
	} else if header, events := fdataHeader(line); header != "" {
		return r.header(header, events)
	}
	return err
}

// header allows a header to repeat, as it does in files joined with cat.
func (r *fdataReader) header(header string, events []string) error {
	sampled, metric, translated := r.sampled, r.metric, r.Translated
	switch {
	case header == headerBolted:
		r.Translated = true
	case len(events) == 1:
		r.sampled, r.metric = true, metricOf(events[0])
	default: // BOLT has added up the samples of all the events
		r.sampled, r.metric = true, metricOf("")
	}
	if r.records != nil && (sampled != r.sampled || metric != r.metric || translated != r.Translated) {
		return errors.New("a profile of another kind starts here, with the header " + header)
	}
	return nil
}

func (r *fdataReader) add(record *fdataRecord) {
	if r.records == nil && r.sampled {
		r.records = r.series(r.metric, Samples, unitCount)
	} else if r.records == nil {
		r.records = r.series(Executions, Branches, unitCount)
		r.records.Branches = slices.Grow(r.records.Branches, cap(r.sites)) // there are about as many as places
	}
	start := r.siteOf(&record.from)
	r.current = start.scope
	s, from := r.records, r.at(start)
	switch {
	case record.memory:
		s.Accesses = append(s.Accesses, Access{from, strings.Clone(record.to.symbol()), record.count})
	case r.sampled:
		s.Samples = append(doubled(s.Samples), Sample{Stack: r.leaves.of(from), Weight: record.count})
		saturate.Grow(&s.SampleCount, record.count)
	default:
		s.Branches = append(doubled(s.Branches), Branch{from, r.at(r.siteOf(&record.to)), record.count, record.mispredicted})
	}
	r.evidence.observe(record)
}

// siteOf does what builder.site does, but looks up only a name and not a whole place.
func (r *fdataReader) siteOf(l *fdataLocation) site {
	if !l.inSymbol {
		return r.site(Place{})
	}
	scope, ok := r.current, r.scopes[r.current].Symbol == l.name
	if !ok {
		scope, ok = r.symbols[l.name]
	}
	if !ok {
		scope = r.addScope(Place{Kind: SymbolOffset, Symbol: l.name})
		r.symbols[r.scopes[scope].Symbol] = scope
	}
	return site{scope: scope, offset: l.offset}
}

// instrumentationEvidence is the evidence on whether BOLT's instrumentation wrote a
// file, which no header says.
type instrumentationEvidence struct {
	entered      bool // a function was called from outside, as the first to run must be
	contradicted bool
}

func (i *instrumentationEvidence) observe(r *fdataRecord) {
	from, to := &r.from, &r.to
	i.entered = i.entered || !from.inSymbol && to.inSymbol
	// Instrumentation sees no returns, gives every call the offset 0, and leaves the PLT alone.
	// It does record indirect calls that leave the binary, and arrivals from
	// [unknown] in mid-function, where gcc's cold parts jump back.
	isReturn := to.inSymbol && to.offset != 0 && from.inSymbol && from.name != to.name
	fromStub := strings.HasSuffix(from.symbol(), "@PLT") || strings.HasPrefix(from.symbol(), "__BOLT_PSEUDO_")
	i.contradicted = i.contradicted || r.memory || r.mispredicted > 0 || isReturn || fromStub
}

func (i *instrumentationEvidence) plausible() bool { return i.entered && !i.contradicted }

// entries returns the locations of a record that are code.
func (r *fdataRecord) entries(sampled bool) []Entry {
	if sampled || r.memory {
		return []Entry{r.from.entry()}
	}
	return []Entry{r.from.entry(), r.to.entry()}
}

func fdataEntryAt(text string, offset int) (Entry, bool) {
	sampled := fdataIsSampled(text)
	start, line := lineAt(text, offset)
	r, err := parseFdata(line, sampled)
	if err != nil {
		return Entry{}, false
	}
	return nearest(r.entries(sampled), start, offset, r.count), true
}

// fdataOutline files each record under the function that it starts in.
func fdataOutline(text string) []Entry {
	var o outline
	sampled := fdataIsSampled(text)
	for start, line := range linesOf(text) {
		if r, err := parseFdata(line, sampled); err == nil && !r.memory && r.from.inSymbol {
			o.add(r.from.entry().in(start, r.count))
		}
	}
	return o.entries
}
