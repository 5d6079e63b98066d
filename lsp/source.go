package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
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
func (s *source) lines(first, last int) []*heat.Line { return s.moved(s.file.Lines, first, last) }

func (s *source) moved(profiled []*heat.Line, first, last int) []*heat.Line {
	lines := make([]*heat.Line, 0, max(min(len(profiled), last-first+1), 0))
	for _, l := range profiled {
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
// A line that declares only inlined ones is left out, unless withInlined is set.
func (s *source) declarations(first, last int, withInlined bool) map[int][]*heat.Function {
	functions := s.file.Functions
	// By self cost, and for executions, the functions that they were inlined into account for them.
	if s.Heat.Cost != heat.Self && s.Heat.Metric.Basis == symbolized.Samples {
		functions = slices.Concat(functions, s.file.Inlined)
	}
	declared := map[int][]*heat.Function{}
	for _, fn := range functions {
		if n, _ := s.follow(fn.Line); n >= max(first, 1) && n <= last && !fn.Gone && (withInlined || !fn.Inlined || declared[n] != nil) {
			declared[n] = append(declared[n], s.edits().Function(fn))
		}
	}
	return declared
}

func (s *source) subject(ctx context.Context, n int) wording.Subject {
	subject := wording.Subject{Position: heat.Position{Path: s.file.Path, Line: n}, Functions: s.declarations(n, n, true)[n]}
	profiled := s.current.edits.Origin(n)
	if l := s.file.Line(profiled); l != nil && n <= s.current.text.Len() {
		subject.Counts = s.edits().Line(l)
	}
	subject.Unknown, subject.Filter = s.file.IsUnknown(profiled), s.Filter
	if uncounted := s.moved(s.file.Uncounted, n, n); len(uncounted) > 0 {
		subject.Uncounted = uncounted[0]
	}
	listed := map[calltree.Key]bool{}
	for _, fn := range subject.Functions {
		key := calltree.Key{Symbol: fn.Mangled, Path: fn.Path, Line: profiled}
		if listed[key] { // the callers of a function's inlined copies are among its own
			fn.Callers = nil
		} else if s.Profile != nil && len(listed) < wording.FunctionsInHover && s.needsOwnCallers(fn) {
			fn.Callers = s.ownCallers(ctx, key)
		}
		listed[key] = true
	}
	return subject
}

// needsOwnCallers reports whether a function's direct callers would lead the reader out of the user's code.
func (v *requestView) needsOwnCallers(fn *heat.Function) bool {
	return v.Heat.Metric.Basis == symbolized.Samples || slices.ContainsFunc(fn.Callers, func(c heat.Call) bool {
		return v.Heat.HasOwn() && v.Heat.Files[c.At.Path] != nil && !v.Heat.Files[c.At.Path].IsOwn
	})
}
