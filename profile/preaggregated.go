package profile

import (
	"cmp"
	"math"
	"strings"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// Pre-aggregated text is what perf2bolt --pa reads. Each line is one of
//
//	B FROM TO COUNT MISPREDICTED       a taken branch
//	F FIRST LAST COUNT                 a run; f and r, one entered from outside
//	T FROM TO LAST COUNT [MISPREDICTED] a branch and the run after it; R, a return
//	S ADDRESS COUNT                    a sample
//	E EVENT                            the event of the records that follow
type preAggregatedRecord struct {
	kind                byte // B, F, T, S or E
	addresses           []Entry
	count, mispredicted uint64
	event               string
}

// In a T record, the values from noAddress up stand for a missing branch or run.
const noAddress = math.MaxUint64 - 2

// parsePreAggregated keeps the record's addresses in room.
func parsePreAggregated(line string, room *[3]Entry) (r preAggregatedRecord, err error) {
	f := fields{line: line}
	switch word := f.word(); word {
	case "B":
		r.kind, r.addresses = 'B', room[:2]
	case "F", "f", "r":
		r.kind, r.addresses = 'F', room[:2]
	case "T", "R":
		r.kind, r.addresses = 'T', room[:3]
	case "S":
		r.kind, r.addresses = 'S', room[:1]
	case "E":
		r.kind, r.event = 'E', f.word()
		if r.event == "" {
			f.expected("the name of an event", "")
		}
		return r, f.end()
	default:
		f.expected("the kind of a record (B, F, f, r, T, R, S or E)", word)
	}
	for i := range r.addresses {
		preAggregatedAddress(&f, &r.addresses[i])
	}
	r.count = f.decimal("a count")
	if r.kind == 'B' || r.kind == 'T' && f.more() {
		r.mispredicted = f.decimal("a number of mispredictions")
	}
	return r, f.end()
}

// preAggregatedAddress reads HEX, BUILDID:HEX or X:HEX into e. A missing address has no Name.
func preAggregatedAddress(f *fields, e *Entry) {
	word := f.word()
	*e = Entry{Start: f.pos - len(word), End: f.pos, Name: word}
	id, number, prefixed := strings.Cut(word, ":")
	if !prefixed {
		id, number = "", word
	}
	address, ok := parseHex(number)
	if number == "-1" || number == "-2" || number == "-3" {
		address, ok = noAddress, true
	}
	outside := id == "X" || id == "x"
	if !ok || prefixed && !outside && !consistsOf(id, hexDigits) {
		f.expected("a hexadecimal address", word)
	}
	if address >= noAddress {
		e.Name = ""
	} else if !outside && (prefixed || !isOutsideAnyBinary(address)) {
		e.Place.Kind, e.Place.Module.BuildID, e.Place.Offset = Address, strings.ToLower(id), address
	}
}

// isOutsideAnyBinary recognizes what perf2bolt 23 writes for code in other binaries: 0, or
// the address in the running process. Shared libraries are loaded far above where any program is linked.
func isOutsideAnyBinary(address uint64) bool {
	const lowestLibrary = 1 << 38 // just below the top of the smallest address space, AArch64's 39 bits
	return address == 0 || address >= lowestLibrary && !inKernel(addr.Runtime(address))
}

func detectPreAggregated(h *head) bool {
	// "S 1 2" could be anything, but code lies past the ELF header.
	const elfHeaderSize, libraryDigits = 64, 10
	var room [3]Entry
	plausible := false
	return h.mostly(func(line string) bool {
		r, err := parsePreAggregated(line, &room)
		for _, e := range r.addresses {
			plausible = plausible || err == nil && (e.Place.Offset >= elfHeaderSize && len(e.Name) > 2 || len(e.Name) >= libraryDigits)
		}
		return err == nil
	}) && plausible
}

type preAggregatedReader struct {
	*builder
	metric       string  // of the last E record
	samples      *Series // of that metric, once it has any
	badRuns      int
	firstBadLine int
}

func readPreAggregated(in *input, b *builder) error {
	const bytesPerPlace = 10 // a sample's line, or half of a branch's
	b.expect(in.size / bytesPerPlace)
	r := preAggregatedReader{builder: b}
	var room [3]Entry
	err := in.eachLine(b, func(line string) error {
		if isComment(line) {
			return nil
		}
		record, err := parsePreAggregated(line, &room)
		if err != nil {
			return err
		}
		r.add(&record)
		return checkSeries(len(b.Series))
	})
	if r.badRuns > 0 {
		b.warn("bad-runs", "Check the tool that wrote the profile.",
			"runs that go backwards or leave their binary are left out: %d, the first on line %d", r.badRuns, r.firstBadLine)
	}
	return err
}

func (r *preAggregatedReader) add(record *preAggregatedRecord) {
	at := record.addresses
	var ids [3]PlaceID
	for i := range at {
		ids[i] = r.place(at[i].Place)
	}
	switch record.kind {
	case 'E':
		r.metric, r.samples = strings.Clone(metricOf(record.event)), nil
	case 'S':
		if r.samples == nil {
			r.samples = r.series(cmp.Or(r.metric, metricOf("")), Samples, unitCount)
		}
		s := r.samples
		s.Samples = append(doubled(s.Samples), Sample{Stack: r.leaves.of(ids[0]), Weight: record.count})
		saturate.Grow(&s.SampleCount, record.count)
	case 'F':
		r.run(at, Run{ids[0], ids[1], record.count})
	case 'B', 'T':
		if s := r.executions(); at[0].Name != "" {
			s.Branches = append(doubled(s.Branches), Branch{ids[0], ids[1], record.count, record.mispredicted})
		}
		if record.kind == 'T' && at[2].Name != "" {
			r.run(at[1:], Run{ids[1], ids[2], record.count})
		}
	}
}

func (r *preAggregatedReader) executions() *Series {
	s := r.series(Executions, Branches, unitCount)
	s.Event = cmp.Or(s.Event, r.metric)
	return s
}

func (r *preAggregatedReader) run(ends []Entry, run Run) {
	first, last := &ends[0].Place, &ends[1].Place
	if first.Kind != last.Kind || first.Module != last.Module || first.Offset > last.Offset {
		r.badRuns++
		r.firstBadLine = cmp.Or(r.firstBadLine, r.line)
		return
	}
	s := r.executions()
	s.Runs = append(doubled(s.Runs), run)
}

func preAggregatedEntryAt(text string, offset int) (Entry, bool) {
	start, line := lineAt(text, offset)
	r, err := parsePreAggregated(line, new([3]Entry))
	if err != nil || r.kind == 'E' {
		return Entry{}, false
	}
	e := nearest(r.addresses, start, offset, r.count)
	return e, e.Name != ""
}
