package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// A source is a file that has counts. Its methods answer in its current lines.
type source struct {
	*requestView
	file    *heat.File
	current *fileVersion
}

// source returns nil if no folder has counts for the file.
func (state sessionState) source(u uri.URI) *source {
	path := pathOf(u)
	for _, f := range state.nearest(path) {
		if path == "" || f.shown == nil || f.shown.Heat == nil {
			continue
		}
		// Without the text that was profiled, the counts cannot be matched to today's lines.
		if file := f.shown.File(path); file != nil && file.Source != nil {
			v := state.view(f.shown)
			if current := v.versionIn(file.Path, state.documents[path]); current.text != nil {
				return &source{v, file, current}
			}
		}
	}
	return nil
}

// follow returns where a profiled line is now, or 0.
func (s *source) follow(line int) (n int, changed bool) {
	n, fate := s.current.edits.Line(line)
	if n > s.current.text.Len() {
		return 0, false
	}
	return n, fate == linemap.Changed
}

// lines returns the counts from line first to last, ascending. The calls and branches in them still have the profiled line numbers.
func (s *source) lines(first, last int) []*heat.Line {
	var lines []*heat.Line
	for _, l := range s.file.Lines {
		n, changed := s.follow(l.Line)
		if n < max(first, 1) || n > last {
			continue
		}
		if n != l.Line || changed {
			l = new(*l)
			l.Line, l.Stale = n, l.Stale || changed
		}
		lines = append(lines, l)
	}
	slices.SortFunc(lines, func(a, b *heat.Line) int { return cmp.Compare(a.Line, b.Line) })
	return lines
}

func (s *source) allLines() []*heat.Line { return s.lines(1, s.current.text.Len()) }

// declarations returns the functions that are declared from line first to last, by line.
func (s *source) declarations(first, last int) map[int][]*heat.Function {
	declared := map[int][]*heat.Function{}
	for _, fn := range s.file.Functions {
		if n, _ := s.follow(fn.Line); n >= max(first, 1) && n <= last && !fn.Gone {
			declared[n] = append(declared[n], s.edits().Function(fn))
		}
	}
	return declared
}

func (s *source) subject(n int) wording.Subject {
	subject := wording.Subject{Position: heat.Position{Path: s.file.Path, Line: n}, Functions: s.declarations(n, n)[n]}
	profiled := s.current.edits.Origin(n)
	if l := s.file.Line(profiled); l != nil && n <= s.current.text.Len() {
		subject.Counts = s.edits().Line(l)
	}
	subject.Unknown = s.file.IsUnknown(profiled)
	return subject
}
