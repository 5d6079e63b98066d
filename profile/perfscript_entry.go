package profile

import (
	"fmt"
	"strings"
)

// scriptMapsOf reads the events of a text, with offsets for times. It looks at no other line.
func scriptMapsOf(text string) *scriptMaps {
	maps := newScriptMaps()
	for offset := 0; ; {
		n := strings.Index(text[offset:], eventMarker)
		if n < 0 {
			break
		}
		start, line := lineAt(text, offset+n)
		_ = maps.read(line, start) // Read reports it
		offset = start + len(line)
	}
	maps.finish()
	return maps
}

// scanScript visits the samples of text from the line at start, until visit returns false.
func scanScript(text string, start int, visit func(*scriptSample) bool) {
	more, end := true, start
	s := scriptScanner{visit: func(sample *scriptSample) { more = more && visit(sample) }}
	for offset, line := range linesOf(text[start:]) {
		offset += start
		_, _ = s.scan(line, scriptPosition{offset, offset, strings.Count(text[end:offset], "\n") > 1}) // Read reports it
		end = offset + len(line)
		if !more {
			return
		}
	}
	s.flush()
}

// sampleStart goes back from an offset to a line where it is safe to start scanning.
func sampleStart(text string, offset int) int {
	const maxLines = 4096 // perf's call chains end at 127 frames, unless told otherwise
	start, line := lineAt(text, offset)
	boundary := start
	for range maxLines {
		if line == "" {
			boundary = start
		} else if l, _ := parseScriptLine(line); l.kind == lineTerse || l.kind == lineSample && !l.isBareFrame(line) {
			return start
		}
		end := strings.LastIndexByte(text[:start], '\n')
		if end < 0 {
			return start
		}
		start, line = lineAt(text, end)
	}
	return boundary
}

func (v *scriptView) entry(f *scriptFrame, count uint64) Entry {
	p, _ := v.place(*f)
	name := f.symbol
	if name == "" {
		name = fmt.Sprintf("%#x", f.address)
	}
	return Entry{f.start, f.end, name, p, count}
}

func perfScriptEntryAt(text string, offset int) (e Entry, found bool) {
	start, line := lineAt(text, offset)
	if line == "" {
		return Entry{}, false
	}
	if l, _ := parseScriptLine(line); l.kind == lineNote || l.kind == lineForeign {
		return Entry{}, false
	}
	maps := scriptMapsOf(text)
	scanScript(text, sampleStart(text, offset), func(s *scriptSample) bool {
		if s.time > start {
			return false
		}
		view := maps.view(s.thread, s.time)
		var entries []Entry
		for i := range s.frames {
			entries = append(entries, view.entry(&s.frames[i], s.weight()))
		}
		for i := range s.branches {
			entries = append(entries, view.entry(&s.branches[i].from, 1), view.entry(&s.branches[i].to, 1))
		}
		e, found = Entry{}, false
		for _, candidate := range entries {
			if candidate.Start <= offset || !found || e.End <= start {
				e, found = candidate, true
			}
		}
		return true
	})
	return e, found
}

// perfScriptOutline counts each sample for the function that it was taken in.
func perfScriptOutline(text string) []Entry {
	var o outline
	maps := scriptMapsOf(text)
	scanScript(text, 0, func(s *scriptSample) bool {
		if len(s.frames) > 0 && s.frames[0].symbol != "" {
			view := maps.view(s.thread, s.time)
			o.add(view.entry(&s.frames[0], s.weight()))
		}
		return true
	})
	return o.entries
}
