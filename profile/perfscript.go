package profile

import (
	"cmp"
	"strings"
)

// A scriptSample is a sample as perf script prints it, on one line or many.
type scriptSample struct {
	scriptHeader
	time     int           // its first line's
	frames   []scriptFrame // without those that only name an inlined function
	branches []scriptBranch
}

func (s *scriptSample) weight() uint64 { return max(s.period, 1) }

// A scriptScanner gathers lines into samples.
type scriptScanner struct {
	visit  func(*scriptSample)
	sample scriptSample
	open   bool // more lines of the sample may follow
	terse  bool // it may yet turn out to be no sample
	spaced bool // a blank line followed its header, so the next one does not end it
}

// A scriptPosition is where a line is.
type scriptPosition struct {
	time       int // as for scriptMaps
	offset     int // added to those of its frames
	afterBlank bool
}

// scan reports whether a line is one of perf's.
func (s *scriptScanner) scan(line string, at scriptPosition) (known bool, err error) {
	l, err := parseScriptLine(line)
	if err != nil || l.kind == lineForeign || l.kind == lineNote {
		return l.kind == lineNote, err
	}
	if s.open && l.kind == lineSample && l.isBareFrame(line) && (s.spaced || !at.afterBlank || len(s.sample.frames) == 0) {
		l.kind = lineFrame // its tab has become spaces
	}
	switch {
	case l.kind == lineSample, l.kind == lineTerse, !s.open:
		s.start(&l, at)
	case len(s.sample.frames) == 0:
		s.spaced = at.afterBlank
	case at.afterBlank && !s.spaced:
		s.start(&l, at)
	}
	if l.frame.end > 0 {
		l.frame.inChain, l.frame.maybeOffset = l.kind == lineFrame, l.kind == lineFrame
		s.addFrame(l.frame.in(at))
	}
	if l.branches != "" {
		err = s.addBranches(line, len(line)-len(l.branches), at)
	}
	if l.branches != "" || l.kind == lineSample && l.frame.end > 0 {
		s.flush()
	}
	return true, err
}

func (l *scriptLine) isBareFrame(line string) bool {
	return l.frame.end > 0 && !l.hasTime && strings.TrimSpace(line[:l.frame.start]) == ""
}

func (s *scriptScanner) start(l *scriptLine, at scriptPosition) {
	s.flush()
	s.sample = scriptSample{l.scriptHeader, at.time, s.sample.frames[:0], s.sample.branches[:0]}
	s.open, s.terse, s.spaced = true, l.kind == lineTerse, false
}

func (s *scriptScanner) flush() {
	if s.open && (!s.terse || len(s.sample.frames)+len(s.sample.branches) > 0) {
		s.visit(&s.sample)
	}
	s.open = false
}

func (s *scriptScanner) addFrame(f scriptFrame) {
	frames := s.sample.frames
	if n := len(frames); n > 0 && frames[n-1].inlined && frames[n-1].address == f.address {
		f.start, frames = frames[n-1].start, frames[:n-1]
	}
	// The first frame outside the kernel is where the program was interrupted.
	f.isReturn = len(frames) > 0 && (frames[len(frames)-1].isReturn || !inKernel(frames[len(frames)-1].address))
	if !f.isReturn || f.address != 0 {
		s.sample.frames = append(frames, f)
	}
}

func (s *scriptScanner) addBranches(line string, start int, at scriptPosition) error {
	f := fields{line: line, pos: start}
	for f.more() && line[f.pos] == '0' { // other fields may follow
		var b scriptBranch
		if b.parse(&f); f.err != nil {
			break
		}
		b.from, b.to = b.from.in(at), b.to.in(at)
		s.sample.branches = append(s.sample.branches, b)
	}
	return f.err
}

func (f scriptFrame) in(at scriptPosition) scriptFrame {
	f.start, f.end = at.offset+f.start, at.offset+f.end
	return f
}

// detectPerfScript wants a line that little else could have printed.
func detectPerfScript(h *head) bool {
	convinced := false
	return h.mostly(func(line string) bool {
		if _, event, ok := strings.Cut(line, eventMarker); ok {
			convinced = convinced || mmapEvent.MatchString(event) || strings.HasPrefix(event, "COMM: perf-exec:")
			return true
		}
		l, err := parseScriptLine(line)
		convinced = convinced || l.convincing(line)
		return err != nil || l.kind != lineForeign
	}) && convinced
}

func (l *scriptLine) convincing(line string) bool {
	const minAddress = 0x10000
	f := &l.frame
	if l.branches != "" {
		return new(scriptBranch).parses(l.branches)
	}
	if f.end == 0 {
		return false
	}
	digits := strings.IndexByte(line[f.start:]+" ", ' ')
	padded := f.start+digits >= addressWidth && digits < addressWidth && f.start+digits <= addressWidth+1
	return f.path != "" || l.hasTime && l.event != "" ||
		padded && f.address >= minAddress && (f.hasOffset || !consistsOf(line[f.start:f.start+digits], decimalDigits) && f.symbol == "")
}

func (b *scriptBranch) parses(text string) bool {
	f := fields{line: text}
	b.parse(&f)
	return f.err == nil
}

type scriptReader struct {
	*recording
	maps      *scriptMaps
	lastEvent string
	last      *tally
	stack     []PlaceID

	foreignLines, firstForeignLine int
	unplaced, guessed, pathless    bool
}

// readPerfScript makes two passes, like readPerfData.
func readPerfScript(in *input, b *builder) error {
	r := scriptReader{recording: newRecording(b), maps: newScriptMaps()}
	if err := in.eachLine(b, func(line string) error { return r.maps.read(line, b.line) }); err != nil {
		return err
	}
	r.maps.finish()
	r.noteMappings(r.maps.processes)
	b.line = 0
	s, previous := scriptScanner{visit: r.add}, 0
	err := in.eachLine(b, func(line string) error {
		known, err := s.scan(line, scriptPosition{time: b.line, afterBlank: b.line > previous+1})
		if previous = b.line; !known {
			r.foreignLines++
			r.firstForeignLine = cmp.Or(r.firstForeignLine, b.line)
		}
		return cmp.Or(err, checkSeries(len(r.tallies)))
	})
	if err != nil {
		return err
	}
	s.flush()
	r.warnOfGaps()
	if len(r.tallies) > 0 {
		r.tallies[0].lost = r.maps.lost
	}
	r.flush()
	return nil
}

func (r *scriptReader) add(s *scriptSample) {
	if r.last == nil || s.event != r.lastEvent {
		r.last, r.lastEvent = r.tally(s.event), s.event
		metric := metricOf(s.event)
		r.last.nanoseconds = s.period > 0 && (metric == "cpu-clock" || metric == "task-clock")
	}
	current := r.line
	r.line = s.time
	view := r.maps.view(s.thread, s.time)
	r.stack = r.stack[:0]
	for i := range s.frames {
		r.stack = r.push(r.stack, r.spot(&view, &s.frames[i]).place)
	}
	if len(s.frames)+len(s.branches) == 0 {
		r.stack = append(r.stack, r.place(Place{}))
	}
	if len(r.stack) > 0 {
		r.last.addStack(r.stack, s.weight())
	}
	if len(s.branches) > 0 {
		r.addBranches(&view, s.branches)
	}
	r.line = current
}

func (r *scriptReader) addBranches(view *scriptView, newestFirst []scriptBranch) {
	r.last.executions.SampleCount++
	var next spot
	for i := range newestFirst {
		b := &newestFirst[i]
		from, to := r.spot(view, &b.from), r.spot(view, &b.to)
		r.last.addHop(r.counters(r.last, from, to, next), b.mispredicted)
		next = from
	}
}

func (r *scriptReader) spot(view *scriptView, f *scriptFrame) spot {
	p, m := view.place(*f)
	r.guessed = r.guessed || m != nil && f.path == "" && view.guesses()
	// perf takes a compiler's clone of a function for an inlined call, and then names no binary.
	r.pathless = r.pathless || p.Kind == Outside && f.inlined && !f.isReturn
	if p.Kind == Outside && f.address != 0 && !f.inlined && f.path != "[unknown]" {
		r.unplaced = r.unplaced || len(view.byPath) == 0 || f.inChain
	}
	return spot{f.address, m, r.place(p)}
}

func (r *scriptReader) warnOfGaps() {
	const cure = "Run perf script --show-mmap-events --show-task-events with its default fields, or give the perf.data file."
	if r.unplaced {
		r.warn("no-mappings", cure, "the text does not say where in a binary some of its addresses are")
	}
	if r.pathless {
		r.warn("inlined-frames", "Run perf script with --no-inline.", "the text names no binary for some samples, only \"(inlined)\"")
	}
	if r.guessed {
		r.warn("mixed-processes", cure, "the text holds several processes and does not say which some samples are of; they may be misplaced")
	}
	if r.foreignLines > 0 {
		r.warn("foreign-lines", "Keep perf's standard error out of the file.",
			"lines that are no samples are left out: %d, the first on line %d", r.foreignLines, r.firstForeignLine)
	}
}
