package profile

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/profile/internal/sampleprof"
)

func sampleEntryAt(text string, offset int) (Entry, bool) {
	start, line := lineAt(text, offset)
	l, err := sampleprof.ParseLine(line)
	if err != nil || l.Kind == sampleprof.Ignored {
		return Entry{}, false
	}
	site := func(function string, s sampleprof.Site) Place {
		return Place{Kind: siteKind(hasSampleChecksum(text)), Symbol: function, Offset: uint64(s.Index)}
	}
	for i, name := range slices.Backward(l.Names) {
		if start+name.Start <= offset || l.Kind == sampleprof.Header && i == 0 {
			e := mentionEntry(name, start)
			if l.Kind == sampleprof.Header && i < len(l.Names)-1 {
				e.Place = site(name.Name, name.Site)
			}
			return e, true
		}
	}
	owner, ok := sampleOwner(text[:start], l.Depth)
	e := Entry{Start: start + l.Depth, End: start + l.End, Name: owner.Name, Place: site(owner.Name, l.Site), Count: l.Number}
	if l.Kind == sampleprof.Checksum || l.Kind == sampleprof.Attributes {
		e.End, e.Place, e.Count = start+len(line), wholeFunction(owner.Name), owner.Count
	}
	return e, ok
}

func mentionEntry(m sampleprof.Mention, lineStart int) Entry {
	return Entry{Start: m.Start, End: m.End, Name: m.Name, Place: wholeFunction(m.Name)}.in(lineStart, m.Count)
}

// hasSampleChecksum reports whether a text is in the probe form, in which the first function ends with a checksum.
func hasSampleChecksum(text string) bool {
	headers := 0
	for _, line := range linesOf(text) {
		l, _ := sampleprof.ParseLine(line)
		if l.Kind == sampleprof.Header {
			headers++
		}
		if l.Kind == sampleprof.Checksum || headers > 1 {
			return l.Kind == sampleprof.Checksum
		}
	}
	return false
}

// sampleOwner returns the function that a line at some depth belongs to, given the text before it.
func sampleOwner(before string, depth int) (sampleprof.Mention, bool) {
	for strings.HasSuffix(before, "\n") {
		start, line := lineAt(before, len(before)-1)
		if l, err := sampleprof.ParseLine(line); err == nil && l.Kind != sampleprof.Ignored && l.Depth < depth {
			if l.Kind != sampleprof.Header && l.Kind != sampleprof.Nested {
				break
			}
			return l.Function(), true
		}
		before = before[:start]
	}
	return sampleprof.Mention{}, false
}

func sampleOutline(text string) []Entry {
	var o outline
	for start, line := range linesOf(text) {
		if line[0] == ' ' {
			continue
		}
		if l, err := sampleprof.ParseLine(line); err == nil && l.Kind == sampleprof.Header {
			o.add(mentionEntry(l.Function(), start))
		}
	}
	return o.entries
}
