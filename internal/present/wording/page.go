package wording

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// A Style says how a hover is written.
type Style struct {
	Markdown bool
	// URL returns a file's URL, with all punctuation escaped, or "" if it cannot be opened.
	URL func(path string) string
}

// A page collects the paragraphs of a hover. Symbols and paths must be added through code or place, which escape them.
type page struct {
	Style
	heat       *heat.Heat
	here       string // the file that the reader is in
	paragraphs []string
}

func (p *page) String() string { return strings.Join(p.paragraphs, "\n\n") }

// paragraph adds a paragraph made of the parts that are not empty.
func (p *page) paragraph(parts ...string) {
	if paragraph := join(parts...); paragraph != "" {
		p.paragraphs = append(p.paragraphs, paragraph)
	}
}

func join(parts ...string) string {
	var b strings.Builder
	for _, part := range parts {
		if b.Len() > 0 && part != "" {
			b.WriteString(separator)
		}
		b.WriteString(part)
	}
	return b.String()
}

// list adds a heading and the first few items.
func list[T any](p *page, heading string, items []T, word func(T) string) {
	const few = 5
	if len(items) == 0 {
		return
	}
	lines := []string{heading}
	for i, item := range items {
		if i == few-1 && len(items) > few {
			lines = append(lines, fmt.Sprintf("and %d more", len(items)-i))
			break
		}
		lines = append(lines, word(item))
	}
	p.paragraph(strings.Join(lines, "\n- "))
}

func (p *page) strong(s string) string {
	if !p.Markdown {
		return s
	}
	return "**" + s + "**"
}

func (p *page) code(s string) string {
	s = clip(Plain(s))
	if !p.Markdown {
		return s
	}
	return codeSpan(s)
}

// place names a position, as a link if its file can be opened. It returns "" for an unknown position.
func (p *page) place(at heat.Position) string {
	if at.Line == 0 {
		return ""
	}
	name := filepath.Base(at.Path)
	line, full := fmt.Sprint("line ", at.Line), fmt.Sprint(name, ":", at.Line)
	url := ""
	if p.Markdown {
		url = p.URL(at.Path)
	}
	link := func(label string) string { return fmt.Sprintf("[%s](%s#L%d)", label, url, at.Line) }
	switch {
	case url == "" && at.Path == p.here:
		return line
	case url == "":
		return p.code(full)
	case at.Path == p.here:
		return link(line)
	case isPlainMarkdown(name):
		return link(full)
	}
	// Renderers disagree about code spans within links.
	return p.code(name) + " " + link(line)
}

// amount writes a count or a weight in full, with its unit if it has one.
func (p *page) amount(n uint64) string {
	unit := p.heat.Metric.Unit
	if scaleOf(unit).units[0] == "" {
		return Digits(n)
	}
	return Digits(n) + " " + unit
}

func (p *page) share(weight uint64) string { return Percent(p.heat.Share(weight)) }

func fraction(part, whole uint64) string { return Percent(float64(part) / float64(max(whole, 1))) }

// prefixed returns prefix and s, or nothing if s is empty.
func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

func when(condition bool, s string) string {
	if !condition {
		return ""
	}
	return s
}
