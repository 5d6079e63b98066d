package profile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A file of callgrind has a header of "key: value" lines, and then these:
//
//	ob=(1) /app                 the object, file (fl, fi, fe) or function (fn) of what follows
//	0x1130 12 100 3             a position, as "positions:" lists, and a cost for each of "events:"
//	calls=5 0x1200 20           a call to a position in cob; the next line has its source and inclusive cost
//	jump=5 +8 *, jcnd=5/9 +8 *  a jump; the next line has its source
//
// Further parts repeat the header. Files of cachegrind have only fl, fn and lines.

const (
	// instructionsEvent is valgrind's name for the instructions that ran.
	instructionsEvent = "Ir"
	// unknownName is what valgrind writes for an object or a file that it cannot tell.
	unknownName = "???"
	// buildIDComment starts a line of hotlens record's, which goes on with an ID and a path.
	buildIDComment = "# build-id: "

	maxEvents    = 64 // valgrind has about 20
	maxPositions = 3  // instr, bb and line
)

func isCallgrindHeader(key string) bool {
	switch key {
	case "version", "creator", "pid", "cmd", "part", "thread", "desc", "event", "positions", "events", "summary", "totals":
		return true
	}
	return false
}

func detectCallgrind(h *head) bool {
	for _, line := range linesOf(h.text) {
		if line == "# callgrind format" {
			return true
		} else if !isComment(line) {
			key, _, _ := strings.Cut(line, ":")
			return isCallgrindHeader(key) && strings.Contains(h.text, "events: ") && strings.Contains(h.text, "\nfn=")
		}
	}
	return false
}

type callgrindReader struct {
	*builder
	callgrindNames

	columns, addressColumn, lineColumn int // of a position; the last two are -1 if absent
	events                             []*callgrindEvent
	eventNames                         []string          // of the current part
	partEvents                         []*callgrindEvent // by column
	byAddress                          bool              // instructions were counted one by one
	inCommand                          bool              // a command's arguments can span lines
	mustEnd, open                      bool              // valgrind wrote the file; costs have come since its last totals

	position [maxPositions]uint64
	transfer callgrindTransfer
	branches []Branch
	hasJumps bool
}

type callgrindEvent struct {
	name    string
	weights []uint64 // by place
	sum     uint64   // since the last totals
}

// A callgrindTransfer is a call or a jump that waits for the line with its source.
type callgrindTransfer struct {
	pending bool
	to      PlaceID
	count   uint64
}

func readCallgrind(in *input, b *builder) error {
	const bytesPerPlace, maxExpected = 10, 1 << 22 // a guess must not cost much memory
	b.sites = make([]site, 0, min(in.size/bytesPerPlace, maxExpected))
	r := &callgrindReader{builder: b, callgrindNames: newCallgrindNames(), columns: 1, addressColumn: -1}
	if err := in.eachLine(b, r.readLine); err != nil {
		return err
	}
	if r.transfer.pending || r.mustEnd && r.open {
		return &Error{Line: b.line, Reason: "the file is cut short: it ends before its totals", Cure: cureCut}
	}
	r.fill()
	return nil
}

func (r *callgrindReader) readLine(line string) error {
	if c := line[0]; (c-'0' <= 9 || c == '+' || c == '-' || c == '*') && !r.inCommand {
		return r.readCosts(line)
	}
	if isComment(line) {
		r.noteBuildID(line)
		return nil
	}
	end := 0
	for end < len(line) && line[end]-'a' <= 'z'-'a' {
		end++
	}
	switch {
	case end < len(line) && line[end] == ':' && isCallgrindHeader(line[:end]):
		return r.readHeader(line[:end], strings.TrimSpace(line[end+1:]))
	case r.inCommand:
		return nil
	case end == len(line) || line[end] != '=':
		return fmt.Errorf("expected a header, a name or costs, found %.40q", line)
	case r.transfer.pending:
		return errors.New("expected the source of the call or jump on the line before")
	}
	switch key, value := line[:end], line[end+1:]; key {
	case "calls", "jump", "jcnd":
		return r.readTransfer(key, value)
	default:
		return r.readName(key, value)
	}
}

func (r *callgrindReader) readHeader(key, value string) error {
	r.inCommand = key == "cmd" && (r.mustEnd || r.eventNames == nil) // valgrind ends it with another header
	switch key {
	case "version":
		if value != "0" && value != "1" {
			return &Error{Reason: fmt.Sprintf("version %.20q of the format is unknown", value), Cure: "Use a later hotlens."}
		}
	case "creator":
		r.mustEnd = strings.HasPrefix(value, "callgrind-")
	case "desc":
		r.mustEnd = r.mustEnd || strings.HasPrefix(value, "I1 cache:") // cachegrind names no creator
	case "positions":
		names := strings.Fields(value)
		r.columns, r.addressColumn, r.lineColumn = len(names), slices.Index(names, "instr"), slices.Index(names, "line")
		if r.columns > maxPositions || r.addressColumn < 0 && r.lineColumn < 0 {
			return fmt.Errorf("expected the positions instr or line, found %.40q", value)
		}
		if r.eventNames != nil {
			return r.readEvents(r.eventNames) // the two lines come in either order
		}
	case "events":
		r.eventNames = strings.Fields(value)
		return r.readEvents(r.eventNames)
	case "summary", "totals":
		// callgrind's summary comes before the costs, and can fall short of them. cachegrind's comes after.
		if r.open && r.mustEnd {
			return r.checkTotals(value)
		}
	}
	return nil
}

func (r *callgrindReader) readEvents(names []string) error {
	byAddress := r.addressColumn >= 0 && slices.Contains(names, instructionsEvent)
	switch {
	case len(r.sites) > 0 && byAddress != r.byAddress:
		return &Error{Reason: "some parts count by instruction and others by line", Cure: "Load the parts one by one."}
	case !byAddress && r.lineColumn < 0:
		return &Error{Reason: "there are neither lines nor counts of instructions", Cure: "Record with `hotlens record --exact`."}
	}
	r.byAddress, r.partEvents = byAddress, nil
	for _, name := range names {
		i := slices.IndexFunc(r.events, func(e *callgrindEvent) bool { return e.name == name })
		if i < 0 {
			i, r.events = len(r.events), append(r.events, &callgrindEvent{name: strings.Clone(name)})
		}
		if r.partEvents = append(r.partEvents, r.events[i]); max(len(r.events), len(r.partEvents)) > maxEvents {
			return &Error{Reason: fmt.Sprintf("there are more than %d events", maxEvents), Cure: "Record fewer events."}
		}
	}
	return nil
}

func (r *callgrindReader) checkTotals(text string) error {
	f := fields{line: text}
	for _, event := range r.partEvents {
		var total uint64
		if f.more() {
			total = f.decimal("a total")
		}
		if f.err == nil && total != event.sum {
			return &Error{Reason: fmt.Sprintf("the costs of %s add up to %d, but its total is %d", event.name, event.sum, total), Cure: cureDamaged}
		}
		event.sum = 0
	}
	r.open = false
	return f.end()
}

func (r *callgrindReader) readCosts(line string) error {
	if r.partEvents == nil {
		return errors.New(`costs come before the "events:" line`)
	}
	f := fields{line: line}
	r.readPosition(&f, &r.position)
	id := r.placeAt(r.object, &r.position)
	if t := &r.transfer; t.pending { // any costs are those of the callee, which has lines of its own
		if t.pending = false; t.count > 0 {
			r.branches = append(doubled(r.branches), Branch{From: id, To: t.to, Count: t.count})
		}
		return f.err
	}
	r.open = true
	if r.startsFunction {
		r.startsFunction = false
		r.noteName(id, r.object, r.function)
	}
	for _, event := range r.partEvents {
		if !f.more() {
			break
		}
		cost := f.number("a cost")
		if cost == 0 {
			continue
		}
		if int(id) >= len(event.weights) {
			event.weights = append(event.weights, make([]uint64, cap(r.sites)-len(event.weights))...)
		}
		saturate.Grow(&event.weights[id], cost)
		saturate.Grow(&event.sum, cost)
	}
	return f.end()
}

// readPosition reads numbers that may be relative to those that position holds.
func (r *callgrindReader) readPosition(f *fields, position *[maxPositions]uint64) {
	for i := range r.columns {
		if !f.more() {
			f.expected("a position", "")
			return
		}
		switch f.line[f.pos] {
		case '*':
			f.pos++
		case '+':
			f.pos++
			position[i] += f.number("a position")
		case '-':
			f.pos++
			position[i] -= f.number("a position")
		default:
			position[i] = f.number("a position")
		}
	}
}

// number reads the word at the current place as a decimal number, or with 0x as a hexadecimal one.
func (f *fields) number(what string) (n uint64) {
	const safeDigits = 19 // so many cannot overflow
	end := f.pos
	for ; end < len(f.line) && f.line[end]-'0' <= 9; end++ {
		n = 10*n + uint64(f.line[end]-'0')
	}
	switch digits := end - f.pos; {
	case digits > 0 && digits <= safeDigits && (end == len(f.line) || isSpace(f.line[end])):
		f.pos = end
		return n
	case strings.HasPrefix(f.line[f.pos:], "0x"):
		return f.hex(what)
	}
	return f.decimal(what)
}

func (r *callgrindReader) readTransfer(key, value string) error {
	f := fields{line: value}
	word := f.word()
	taken, _, _ := strings.Cut(word, "/") // a conditional jump also says how often it ran
	count, err := strconv.ParseUint(taken, 10, 64)
	if err != nil {
		f.expected("a count", word)
	}
	target, object := r.position, r.object
	r.readPosition(&f, &target)
	isCall := key == "calls"
	if isCall && r.calledObject != nil {
		object = r.calledObject
	}
	r.calledObject, r.hasJumps = nil, r.hasJumps || !isCall
	r.transfer = callgrindTransfer{pending: true}
	// A call that the loader binds lazily is listed twice: with the resolver, and with the function that it found.
	if resolves := isCall && strings.HasPrefix(r.calledFunction, "_dl_runtime_resolve"); r.byAddress && !resolves {
		r.transfer.to, r.transfer.count = r.placeAt(object, &target), count
		if isCall {
			r.noteName(r.transfer.to, object, r.calledFunction)
		}
	}
	return f.err
}

func (r *callgrindReader) placeAt(object *callgrindObject, position *[maxPositions]uint64) PlaceID {
	if r.byAddress {
		return object.placeAt(r.builder, position[r.addressColumn])
	}
	var source SourceLine
	if r.file != unknownName {
		source = SourceLine{File: r.file, Line: int32(min(position[max(r.lineColumn, 0)], math.MaxInt32))}
	}
	if path := object.module.Path; path != "" && r.startsFunction {
		if r.SourceModules == nil {
			r.SourceModules = map[string]string{}
		}
		r.SourceModules[r.function] = path
	}
	return r.place(Place{Kind: Source, Symbol: r.function, Source: source})
}

// noteName keeps the name of a function in no known object, which helps to find its binary.
func (r *callgrindReader) noteName(id PlaceID, object *callgrindObject, name string) {
	if r.byAddress && object.kind == RuntimeAddress && name != "" && !strings.HasPrefix(name, "0x") {
		if r.Names == nil {
			r.Names = map[PlaceID]string{}
		}
		r.Names[id] = name
	}
}

// fill makes a series of each event. Counted by line, instructions are a cost like any other, since a line has many.
func (r *callgrindReader) fill() {
	stacks := make([]PlaceID, len(r.sites))
	for i := range stacks {
		stacks[i] = PlaceID(i)
	}
	for _, event := range r.events {
		var s *Series
		if r.byAddress && event.name == instructionsEvent {
			s = r.series(Executions, Counted, unitCount)
			s.Branches, s.HasJumps = r.branches, r.hasJumps
			s.Samples = make([]Sample, 0, len(stacks))
		} else {
			s = r.series(event.name, Samples, unitCount)
		}
		if r.mustEnd || slices.Contains(r.eventNames, instructionsEvent) { // other profilers write this format too
			s.Method = Simulation
		}
		for id, weight := range event.weights {
			if weight > 0 {
				s.Samples = append(doubled(s.Samples), Sample{Stack: stacks[id : id+1 : id+1], Weight: weight})
			}
		}
	}
}
