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
	if _, _, ok := wrappedCallgrind(h.data); ok {
		return true
	}
	for _, line := range linesOf(h.text) {
		if line == callgrindMagic {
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

	position  [maxPositions]uint64
	stretches callgrindStretches
	transfer  callgrindTransfer
	branches  []Branch
	numbers   [maxPositions + maxEvents]uint64 // of the current line
	hasJumps  bool
	lastCost  string // the end of the last line, if that was an address, a line and a count of executions
}

type callgrindEvent struct {
	name         string
	isExecutions bool     // its costs go to the stretches, not the weights
	weights      []uint64 // by place
	sum          uint64   // since the last totals
}

// A callgrindTransfer is a call or a jump that waits for the line with its source.
type callgrindTransfer struct {
	pending bool
	to      PlaceID
	count   uint64
}

func readCallgrind(in *input, b *builder) error {
	in, err := in.unwrapCallgrind()
	if err != nil {
		return err
	}
	r := &callgrindReader{builder: b, callgrindNames: newCallgrindNames(), columns: 1, addressColumn: -1}
	const bytesPerPlace, bytesPerRecord, bytesPerStep = 45, 80, 12 // in the counts of a large program
	size := min(in.size, 16<<20)                                   // a guess must not cost much memory
	b.expect(size / bytesPerPlace)
	r.branches = make([]Branch, 0, size/bytesPerRecord)
	r.stretches = callgrindStretches{list: make([]stretchStart, 0, size/bytesPerRecord), steps: make([]uint8, 0, size/bytesPerStep)}
	if err := in.eachLineSkipping(b, r.readLine, r.readRepeats); err != nil {
		return err
	}
	if r.transfer.pending || r.mustEnd && r.open {
		return &Error{Line: b.line, Reason: "the file is cut short: it ends before its totals", Cure: cureCut}
	}
	r.fill()
	return nil
}

func (r *callgrindReader) readLine(line string) error {
	r.lastCost = ""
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
		r.events[i].isExecutions = byAddress && name == instructionsEvent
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
	n := r.columns + len(r.partEvents)
	numbers, ok := scanCallgrindNumbers(r.numbers[:0:n], line, r.position[:r.columns])
	if !ok {
		return r.numbersError(line, len(numbers))
	}
	copy(r.position[:r.columns], numbers)
	if t := &r.transfer; t.pending { // any costs are those of the callee, which has lines of its own
		if t.pending = false; t.count > 0 {
			r.branches = append(doubled(r.branches), Branch{From: r.placeAt(r.object, &r.position), To: t.to, Count: t.count})
		}
		return nil
	}
	r.open = true
	if r.startsFunction {
		r.noteName(r.placeAt(r.object, &r.position), r.object, r.function)
		r.startsFunction = false
	}
	for i, cost := range numbers[r.columns:] {
		if cost == 0 {
			continue
		}
		event := r.partEvents[i]
		saturate.Grow(&event.sum, cost)
		if event.isExecutions {
			r.stretches.add(r.builder, r.object, r.position[r.addressColumn], cost)
			if len(numbers) == 3 && r.columns == 2 && r.addressColumn == 0 {
				r.lastCost = line[max(strings.LastIndexAny(line, " \t"), 0):]
			}
			continue
		}
		id := r.placeAt(r.object, &r.position)
		if int(id) >= len(event.weights) {
			event.weights = append(event.weights, make([]uint64, cap(r.sites)-len(event.weights))...)
		}
		saturate.Grow(&event.weights[id], cost)
	}
	return nil
}

// numbersError says what is wrong with the word of a line that follows some good ones.
func (r *callgrindReader) numbersError(line string, good int) error {
	f := fields{line: line}
	for range good {
		f.word()
	}
	switch {
	case good < r.columns:
		f.expected("a position", f.word())
	case good < r.columns+len(r.partEvents):
		f.expected("a cost", f.word())
	}
	return f.end()
}

func (r *callgrindReader) readTransfer(key, value string) error {
	f := fields{line: value}
	word := f.word()
	taken, _, _ := strings.Cut(word, "/") // a conditional jump also says how often it ran
	count, err := strconv.ParseUint(taken, 10, 64)
	if err != nil {
		f.expected("a count", word)
	}
	var target [maxPositions]uint64
	// Other profilers write more after the position.
	if numbers, _ := scanCallgrindNumbers(target[:0:r.columns], value[f.pos:], r.position[:r.columns]); len(numbers) < r.columns && f.err == nil {
		return r.numbersError(value[f.pos:], len(numbers))
	}
	object := r.object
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
	if r.byAddress {
		r.Lines = nil // a place is not named on one line, but worked out from many
	}
	stacks := make([]PlaceID, len(r.sites))
	for i := range stacks {
		stacks[i] = PlaceID(i)
	}
	for _, event := range r.events {
		var s *Series
		if event.isExecutions {
			s = r.series(Executions, Counted, unitCount)
			s.Stretches, s.Branches, s.HasJumps = r.stretches.finish(), r.branches, r.hasJumps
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
