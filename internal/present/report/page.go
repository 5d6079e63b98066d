package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

const indent = "  "

// A page is text being written for people. Its methods make users' text safe to show.
type page struct {
	out      *bufio.Writer // keeps the first error for finish
	style    Style
	root     string            // paths below it are shown relative to it
	warnings []problem.Problem // those that follow the page
	marks    map[mark]bool     // those that the legend must explain
}

func newPage(w io.Writer, st Style, root string) *page {
	return &page{out: bufio.NewWriter(w), style: st, root: root, marks: map[mark]bool{}}
}

func (p *page) finish() error {
	p.legend()
	return p.out.Flush()
}

// emit writes a line that is already safe and painted.
func (p *page) emit(line string) { fmt.Fprintln(p.out, line) }

func (p *page) heading(title string) {
	p.emit("")
	p.paragraph(cell{}, cell{title, strong})
}

func (p *page) table(t *table) {
	for _, line := range t.lines(p.style, indent) {
		p.emit(line)
	}
}

// paragraph writes label and then body, whose later lines hang under its first.
func (p *page) paragraph(label, body cell) {
	lead, limit := p.style.paint(label.text, label.style), 0
	if p.style.Width > 0 {
		limit = max(p.style.Width-displayWidth(label.text), minWrapWidth)
	}
	for _, line := range wrap(wording.Plain(body.text), limit) {
		p.emit(lead + p.style.paint(line, body.style))
		lead = strings.Repeat(" ", displayWidth(label.text))
	}
}

func (p *page) note(text string) { p.paragraph(cell{text: indent}, cell{text, faint}) }

func (p *page) field(name string, value cell) {
	p.paragraph(cell{fmt.Sprintf("%-10s", name), faint}, value)
}

// problems writes the messages. Consecutive problems with the same cure have it written once, after the last.
func (p *page) problems(label cell, list ...problem.Problem) {
	for i, each := range list {
		p.paragraph(label, cell{text: each.Message})
		if i+1 == len(list) || list[i+1].Cure != each.Cure {
			p.cure(label.text, each.Cure)
		}
	}
}

// cure writes a cure, if there is one, under the text that follows a label.
func (p *page) cure(label, cure string) {
	if cure != "" {
		p.paragraph(cell{text: strings.Repeat(" ", displayWidth(label))}, cell{cure, advice})
	}
}

func (p *page) path(path string) string { return wording.Relative(p.root, path) }

// paths names the first of some paths and counts the rest.
func (p *page) paths(paths []string) string {
	const maxPaths = 3 // about what fits on one line
	if len(paths) > maxPaths {
		return fmt.Sprintf("%s and %d more", p.path(paths[0]), len(paths)-1)
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = p.path(path)
	}
	return strings.Join(names, ", ")
}

func (p *page) position(at heat.Position) string {
	if at.Path == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.path(at.Path), at.Line)
}
