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
	const room = 400 // whole names, unless a template's would fill the screen
	s = CutMiddle(Plain(s), room)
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

func (p *page) isOwn(path string) bool { return p.heat.Files[path] != nil && p.heat.Files[path].IsOwn }

// ownPlace is place, except that it never leads from the user's code into a library's.
func (p *page) ownPlace(at heat.Position) string {
	return when(p.isOwn(at.Path) || !p.isOwn(p.here), p.place(at))
}

// amount writes a count in full, and a time or a size in the unit that suits it.
func (p *page) amount(n uint64) string {
	if unit := p.heat.Metric.Unit; scaleOf(unit).units[0] != "" {
		return Short(n, unit)
	}
	return Digits(n)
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
