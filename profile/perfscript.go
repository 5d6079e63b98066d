package profile

import (
	"cmp"
	"strings"
	"time"
)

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
	bareHex := f.symbol == "" && !consistsOf(line[f.start:f.start+digits], decimalDigits)
	likeAddress := padded && f.address >= minAddress && (f.hasOffset || bareHex)
	hasHeader := l.hasTime && l.event != ""
	return f.path != "" || hasHeader || likeAddress
}

func (b *scriptBranch) parses(text string) bool {
	f := fields{line: text}
	b.parse(&f)
	return f.err == nil
}

type scriptReader struct {
	*recording
	maps         *scriptMaps
	lastEvent    string
	last         *eventSums
	stack        []PlaceID
	start        time.Duration // of the first sample
	processNames map[uint32]string

	foreignLines, firstForeignLine int
	unplaced, guessed, pathless    bool
}

// readPerfScript makes two passes, like readPerfData.
func readPerfScript(in *input, b *builder) error {
	r := scriptReader{recording: newRecording(b), maps: newScriptMaps(), processNames: map[uint32]string{}}
	if err := in.eachLine(b, func(line string) error { return r.maps.read(line, b.line) }); err != nil {
		return err
	}
	r.maps.finish()
	r.noteMappings(r.maps.processes)
	b.line = 0
	s, previous := scriptScanner{visit: r.add}, 0
	err := in.eachLine(b, func(line string) error {
		known, err := s.scan(line, scriptPosition{time: b.line, afterBlank: b.line > previous+1})
		previous = b.line
		if !known {
			r.foreignLines++
			r.firstForeignLine = cmp.Or(r.firstForeignLine, b.line)
		}
		return cmp.Or(err, checkSeries(len(r.sums)))
	})
	if err != nil {
		return err
	}
	s.flush()
	r.warnOfGaps()
	if len(r.sums) > 0 {
		r.sums[0].lost = r.maps.lost
	}
	r.flush()
	return nil
}

func (r *scriptReader) add(s *scriptSample) {
	if r.last == nil || s.event != r.lastEvent {
		r.last, r.lastEvent = r.sumsOf(s.event), s.event
		metric := metricOf(s.event)
		r.last.nanoseconds = s.period > 0 && (metric == "cpu-clock" || metric == "task-clock")
	}
	current := r.line
	r.line = s.time
	view := r.maps.view(s.thread, s.time)
	r.stack = r.stack[:0]
	for i := range s.frames {
		r.last.callChains = r.last.callChains || s.frames[i].isReturn
		r.stack = r.push(r.stack, r.spot(&view, &s.frames[i]).place)
	}
	if len(s.frames)+len(s.branches) == 0 {
		r.stack = append(r.stack, r.place(Place{}))
	}
	if len(r.stack) > 0 {
		r.start = cmp.Or(r.start, s.clock)
		r.Elapsed = max(r.Elapsed, s.clock-r.start)
		r.last.addStack(r.stack, EndUnknown, r.labelsOf(r.complete(s.task)), s.clock-r.start, s.weight())
	}
	if len(s.branches) > 0 {
		r.addBranches(&view, s.branches)
	}
	r.line = current
}

// complete adds what the text says elsewhere of a thread's process, which is named by its first thread.
func (r *scriptReader) complete(t task) task {
	t.pid = cmp.Or(t.pid, r.maps.pids[t.tid])
	if t.pid == t.tid && r.processNames[t.pid] != t.thread {
		r.processNames[t.pid] = strings.Clone(t.thread)
	}
	if t.pid != 0 {
		t.process = cmp.Or(r.processNames[t.pid], r.maps.programs[t.pid])
	}
	return t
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
	return spot{f.address, m, r.named(p, f.symbol)}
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
