package profile

import (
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
		b.parse(&f)
		if f.err != nil {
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
