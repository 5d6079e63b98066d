package profile

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/addr"
)

// A scriptLine is a line of perf script's output. That has whichever of these
// fields -F selects, and nothing to say which:
//
//	COMM PID/TID [CPU] TIME: PERIOD EVENT: IP SYMBOL+OFFSET (PATH) FROM/TO/P/-/-/0 ...
//
// With call chains the IP gives way to a line for each frame, which starts with
// a tab, and the branches follow on a line of their own. Fields are told apart by
// their punctuation and by the width to which perf pads them.
type scriptLine struct {
	kind scriptLineKind
	scriptHeader
	frame    scriptFrame // absent if its end is 0
	branches string      // the end of the line, from the first branch
}

type scriptLineKind uint8

const (
	lineForeign scriptLineKind = iota
	lineNote                   // a comment, a source line, or an event that is no sample
	lineSample                 // the first line of a sample, which may be its only one
	lineTerse                  // the first line of a sample if frames follow, else foreign
	lineFrame
	lineBranches
)

type scriptHeader struct {
	thread  uint32 // the PID if it was printed, else the TID, else anyProcess
	task    task   // as far as the line tells; only with a time
	clock   time.Duration
	hasTime bool
	period  uint64 // 0 if not printed
	event   string
}

// A scriptFrame is an address and what perf knew of it.
type scriptFrame struct {
	start, end   int // in the line
	address      addr.Runtime
	symbol       string
	symbolOffset uint64
	hasOffset    bool
	path         string
	fileOffset   uint64 // from -F dsoff; 0 if not printed
	inlined      bool
	inChain      bool
	maybeOffset  bool // in call chains and with -F brstackoff, perf may print a file offset as the address
	isReturn     bool
}

const (
	eventMarker  = "PERF_RECORD_"
	addressWidth = 16
	periodWidth  = 10
)

// parseScriptLine fails only on a line that is perf's and is broken.
func parseScriptLine(line string) (l scriptLine, err error) {
	l.thread = anyProcess
	if _, isEvent := cutEvent(line); isEvent || isRemark(line) || isInstruction(line) {
		l.kind = lineNote
		return l, nil
	}
	if i := branchesStart(line); i >= 0 {
		line, l.branches = trimEnd(line[:i]), line[i:]
	}
	if line == "" {
		l.kind = lineBranches
		return l, nil
	}
	f := fields{line: line}
	if _, ok := parseHex(f.word()); ok && line[0] == '\t' {
		l.kind = lineFrame
		l.frame, err = parseScriptFrame(line, 0)
		return l, err
	}
	if ip := l.parseHeader(line); ip >= 0 {
		l.frame, err = parseScriptFrame(line, ip)
	}
	switch {
	case l.frame.end > 0, l.hasTime, l.branches != "":
		l.kind = lineSample
	case strings.HasPrefix(line, "  ") && strings.ContainsAny(line, ":["): // -F srcline
		l.kind = lineNote
	case l.period > 0, l.thread != anyProcess && len(strings.Fields(line)) <= 2, l.event != "" && strings.HasSuffix(line, l.event+":"):
		l.kind = lineTerse
	}
	return l, err
}

// maxThreadName is how many bytes of a thread's name Linux keeps. A line starts with that name, which can be any text.
const maxThreadName = 15

// isRemark reports whether a line is a comment or quoted source, and no sample of a thread whose name looks like one.
func isRemark(line string) bool {
	if !isComment(line) && line[0] != '|' {
		return false
	}
	start, end := findTime(line)
	t := parseTask(line[:start])
	return end == 0 || t.tid == 0 || len(t.thread) > maxThreadName
}

// cutEvent returns what follows PERF_RECORD_ on a line that is an event other than a sample.
func cutEvent(line string) (event string, ok bool) {
	if !strings.Contains(line, eventMarker) {
		return "", false
	}
	_, afterName := findTime(line)
	_, event, ok = strings.Cut(line[afterName:], eventMarker)
	return event, ok
}

// isInstruction reports whether a line is what -F insn or insnlen prints after a call chain.
func isInstruction(line string) bool {
	return strings.HasPrefix(line, " insn: ") || strings.HasPrefix(line, " ilen: ")
}

// parseHeader reads the fields before the IP, and returns where that starts, or -1.
func (h *scriptHeader) parseHeader(line string) (ip int) {
	f := fields{line: line}
	if start, end := findTime(line); end > 0 {
		h.hasTime, f.pos = true, end
		for before := (fields{line: line[:start]}); before.more(); {
			h.parseThread(before.word())
		}
		h.task, h.clock = parseTask(line[:start]), parseClock(line[start:end-1])
	}
	ip = -1
	for afterEvent := false; ; {
		start := f.pos
		word := f.word()
		_, isHex := parseHex(word)
		switch width := f.pos - start; {
		case word == "":
			return ip
		case isHex && (width >= addressWidth || afterEvent && h.hasTime && len(word) > 4):
			ip = start // and not the one before, which is from -F addr or a command such as dd
		case ip > 0 || h.event != "":
		case strings.HasSuffix(word, ":") && !strings.HasSuffix(word, "::"):
			h.event, afterEvent = word[:len(word)-1], true
			continue
		case consistsOf(word, decimalDigits) && (h.hasTime || width >= periodWidth):
			h.period, _ = strconv.ParseUint(word, 10, 64)
		case !h.hasTime:
			h.parseThread(word)
		}
		afterEvent = false
	}
}

// parseThread takes note of a word if it is TID or PID/TID.
func (h *scriptHeader) parseThread(word string) {
	pid, _, _ := strings.Cut(word, "/")
	if consistsOf(word, decimalDigits+"/") {
		if n, err := strconv.ParseUint(pid, 10, 31); err == nil {
			h.thread = uint32(n)
		}
	}
}

// parseTask reads "COMM PID/TID [CPU]" from its end, since a thread's name can be any text.
func parseTask(text string) (t task) {
	cutLastWord := func() (before, word string) {
		i := strings.LastIndexByte(text, ' ')
		return strings.TrimSpace(text[:i+1]), text[i+1:]
	}
	text = strings.TrimSpace(text)
	if before, word := cutLastWord(); len(word) > 2 && word[0] == '[' && consistsOf(word[1:len(word)-1], decimalDigits) {
		text = before
	}
	if before, word := cutLastWord(); word != "" && consistsOf(word, decimalDigits+"/") {
		pid, tid, both := strings.Cut(word, "/")
		if !both {
			pid, tid = "", word
		}
		text, t.pid, t.tid = before, pidOf(pid), pidOf(tid)
	}
	t.thread = text
	return t
}

// parseClock reads seconds. A float64 keeps their microseconds for a century of uptime.
func parseClock(text string) time.Duration {
	seconds, _ := strconv.ParseFloat(text, 64) // findTime has checked it
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

// findTime finds a word such as "1654.815536:". Its end is 0 if there is none.
func findTime(line string) (start, end int) {
	for f := (fields{line: line}); f.more(); {
		word, ok := strings.CutSuffix(f.word(), ":")
		if seconds, fraction, _ := strings.Cut(word, "."); ok && len(fraction) >= 6 &&
			consistsOf(seconds, decimalDigits) && consistsOf(fraction, decimalDigits) {
			return f.pos - len(word) - 1, f.pos
		}
	}
	return 0, 0
}

var errBranchSymbols = errors.New("the branches have no addresses: print them with -F brstack, not brstacksym")

// parseScriptFrame reads "IP SYMBOL+OFFSET (PATH)" from start. A symbol can hold spaces and parentheses.
func parseScriptFrame(line string, start int) (scriptFrame, error) {
	f := fields{line: line, pos: start}
	f.more()
	frame := scriptFrame{start: f.pos, end: len(line)}
	frame.address = addr.Runtime(f.hex("an address"))
	rest := line[f.pos:]
	if strings.Contains(rest, "/-/-/") {
		return frame, errBranchSymbols
	}
	rest, frame.inlined = strings.CutSuffix(rest, " (inlined)")
	if !frame.inlined {
		var closed bool
		rest, frame.path, closed = cutPath(rest)
		if !closed {
			return frame, errors.New("the path of a binary does not end")
		}
		frame.path, frame.fileOffset, _ = cutOffset(frame.path)
	}
	frame.symbol, frame.symbolOffset, frame.hasOffset = cutOffset(strings.TrimSpace(rest))
	if frame.symbol == "[unknown]" {
		frame.symbol = ""
	}
	return frame, f.err
}

// cutPath splits "SYMBOL (PATH)", and drops any fields after it.
func cutPath(s string) (before, path string, closed bool) {
	i := max(strings.LastIndex(s, " (/"), strings.LastIndex(s, " (["), strings.LastIndex(s, " (./"))
	if i < 0 {
		return s, "", !strings.HasSuffix(s, " (")
	}
	end := strings.LastIndexByte(s, ')')
	if end < i {
		return s, "", false
	}
	return s[:i], s[i+len(" (") : end], true
}

// cutOffset splits NAME+0xOFFSET.
func cutOffset(s string) (name string, offset uint64, ok bool) {
	if i := strings.LastIndex(s, "+0x"); i >= 0 {
		if offset, ok = parseHex(s[i+1:]); ok {
			return s[:i], offset, true
		}
	}
	return s, 0, false
}

// branchesStart finds the first word that starts as 0xFROM/ or 0xFROM(PATH)/, or returns -1.
func branchesStart(line string) int {
	for i := 0; ; i += len("0x") {
		n := strings.Index(line[i:], "0x")
		if n < 0 {
			return -1
		}
		i += n
		if _, end := hexPrefix(line, i); (i == 0 || isSpace(line[i-1])) && end < len(line) && (line[end] == '/' || line[end] == '(' || isSpacedPath(line[end:])) {
			return i
		}
	}
}

// isSpacedPath reports whether s starts with " (PATH)/", as after a branch's address since perf 6.12.
func isSpacedPath(s string) bool { return strings.HasPrefix(s, " (") && strings.Contains(s, ")/") }

// hexPrefix reads the number that starts at an offset. If there is none, it ends there too.
func hexPrefix(s string, start int) (n uint64, end int) {
	for end = start; end < len(s) && s[end] > '/'; {
		end++
	}
	n, ok := parseHex(s[start:end])
	if !ok {
		return 0, start
	}
	return n, end
}

// A scriptBranch is FROM/TO/PREDICTION/..., where each address may be followed by (PATH).
type scriptBranch struct {
	from, to     scriptFrame
	mispredicted bool
}

func (b *scriptBranch) parse(f *fields) {
	start := f.pos
	ok := b.from.parseBranchEnd(f) && b.to.parseBranchEnd(f)
	flags := f.line[f.pos:]
	if ok && flags != "" && !isSpace(flags[0]) {
		b.mispredicted = f.word()[0] == 'M'
		return
	}
	f.pos = start
	f.err = fmt.Errorf("expected a branch (FROM/TO/P/...), found %.40q", f.word())
}

func (frame *scriptFrame) parseBranchEnd(f *fields) bool {
	address, end := hexPrefix(f.line, f.pos)
	*frame = scriptFrame{start: f.pos, end: end, address: addr.Runtime(address)}
	if isSpacedPath(f.line[end:]) {
		end++
	}
	rest := f.line[end:]
	if strings.HasPrefix(rest, "(") {
		n := strings.Index(rest, ")/")
		if n < 0 {
			return false
		}
		frame.path, frame.fileOffset, _ = cutOffset(rest[1:n])
		frame.end, frame.maybeOffset, rest = end+n+1, true, rest[n+1:]
	}
	f.pos = frame.end + 1
	if end == frame.start || !strings.HasPrefix(rest, "/") {
		f.pos = frame.start
		return false
	}
	return true
}
