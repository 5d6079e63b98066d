package sampleprof

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Kind is what a line of the text form says.
type Kind uint8

// The kinds of line.
const (
	Ignored    Kind = iota // a comment, or something of use only to the compiler
	Header                 // NAME:TOTAL:HEAD, or [NAME:SITE @ ... @ NAME]:TOTAL:HEAD
	Counted                // SITE: COUNT NAME:COUNT...
	Nested                 // SITE: NAME:TOTAL
	Checksum               // !CFGChecksum: NUMBER
	Attributes             // !Attributes: NUMBER
)

// checksumKey starts a line that only the probe form has.
const checksumKey = "!CFGChecksum"

// A Line is a line of the text form.
type Line struct {
	Kind   Kind
	Depth  int // its indentation
	Site   Site
	End    int    // of the site and a Counted line's count, in bytes
	Number uint64 // a count, total, checksum or set of attributes
	Head   uint64
	Names  []Mention // a header's callers and then its function, the nested function, or call targets
}

// A Mention is a function that a line names.
type Mention struct {
	Target
	Site       Site // of a caller in a header
	Start, End int  // in bytes
}

// Function returns the function that a Header or Nested line opens.
func (l *Line) Function() Mention { return l.Names[len(l.Names)-1] }

// ParseLine reads a line that has no trailing white space.
func ParseLine(text string) (l Line, err error) {
	rest := strings.TrimLeft(text, " ")
	l.Depth = len(text) - len(rest)
	switch {
	case rest == "" || rest[0] == '#':
	case rest[0] == '\t':
		err = errors.New("the line is indented with a tab, where a space stands for each level")
	case l.Depth == 0:
		err = l.header(text)
	case rest[0] == '!':
		err = l.metadata(rest)
	default:
		err = l.body(text)
	}
	return l, err
}

func (l *Line) header(text string) error {
	rest, head, hasHead := cutCount(text)
	name, total, hasTotal := cutCount(rest)
	if !hasHead || !hasTotal {
		return expected("NAME:TOTAL:HEAD", text)
	}
	l.Kind, l.Number, l.Head = Header, total, head
	start := 0
	if len(name) > 2 && name[0] == '[' && name[len(name)-1] == ']' {
		const separator = " @ "
		name, start = name[1:len(name)-1], 1
		for strings.Contains(name, separator) {
			var frame string
			frame, name, _ = strings.Cut(name, separator)
			colon := strings.LastIndexByte(frame, ':')
			site, ok := parseSite(frame[colon+1:])
			if colon <= 0 || !ok {
				return expected("a caller as NAME:OFFSET", frame)
			}
			l.Names = append(l.Names, Mention{Target{frame[:colon], total}, site, start, start + len(frame)})
			start += len(frame) + len(separator)
		}
	}
	l.Names = append(l.Names, Mention{Target: Target{name, total}, Start: start, End: start + len(name)})
	return nil
}

func (l *Line) metadata(text string) (err error) {
	key, value, _ := strings.Cut(text, ":")
	switch {
	case strings.EqualFold(key, checksumKey):
		l.Kind = Checksum
	case strings.EqualFold(key, "!Attributes"):
		l.Kind = Attributes
	case strings.EqualFold(key, "!Flat"):
		return nil
	default:
		return expected(checksumKey+", !Attributes or !Flat", key)
	}
	if l.Number, err = strconv.ParseUint(strings.TrimSpace(value), 10, 64); err != nil {
		return expected("a number", value)
	}
	return nil
}

func (l *Line) body(text string) error {
	site, rest, _ := strings.Cut(text[l.Depth:], ":")
	var ok bool
	if l.Site, ok = parseSite(site); !ok {
		return expected("OFFSET: or OFFSET.DISCRIMINATOR:", site)
	}
	rest = strings.TrimLeft(rest, " ")
	start := len(text) - len(rest)
	word, _, _ := strings.Cut(rest, " ")
	if count, err := strconv.ParseUint(word, 10, 64); err == nil {
		l.Kind, l.Number, l.End = Counted, count, start+len(word)
		return l.targets(text)
	}
	if word == "vtables" {
		return nil
	}
	name, total, ok := cutCount(rest)
	if !ok {
		return expected("a count, or NAME:TOTAL", rest)
	}
	l.Kind, l.Number, l.End = Nested, total, l.Depth+len(site)
	l.Names = []Mention{{Target: Target{name, total}, Start: start, End: start + len(name)}}
	return nil
}

// targets reads the call targets. A name may hold spaces, so it goes on until a word ends in a count.
func (l *Line) targets(text string) error {
	start := l.End + 1
	for at := start; at < len(text); {
		word, _, _ := strings.Cut(text[at:], " ")
		if word == "" && start == at {
			start++
		} else if last, count, ok := cutCount(word); ok {
			l.Names = append(l.Names, Mention{Target: Target{text[start : at+len(last)], count}, Start: start, End: at + len(word)})
			start = at + len(word) + 1
		}
		at += len(word) + 1
	}
	if start < len(text) {
		return expected("a call target as NAME:COUNT", text[start:])
	}
	return nil
}

// cutCount splits TEXT:COUNT.
func cutCount(s string) (before string, count uint64, ok bool) {
	colon := strings.LastIndexByte(s, ':')
	if colon <= 0 {
		return "", 0, false
	}
	count, err := strconv.ParseUint(s[colon+1:], 10, 64)
	return s[:colon], count, err == nil
}

func parseSite(s string) (Site, bool) {
	first, second, dotted := strings.Cut(s, ".")
	index, err := strconv.ParseUint(first, 10, 32)
	var discriminator uint64
	if dotted && err == nil {
		discriminator, err = strconv.ParseUint(second, 10, 32)
	}
	return Site{uint32(index), uint32(discriminator)}, err == nil
}

func expected(what, found string) error {
	if found == "" {
		return fmt.Errorf("the line ends where %s should be", what)
	}
	return fmt.Errorf("expected %s, found %.40q", what, found)
}
