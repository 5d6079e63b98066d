package tally

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/heat"
	"github.com/hotlens/hotlens/internal/text"
)

// A Source is a source file as it was when a binary was built from it.
type Source struct {
	Recorded *indexer.File // what debug info calls it
	Path     string        // on this machine
	Text     *text.Text    // nil if it was not found
	Unsure   bool          // Text may be a later version
	Outdated bool          // the binary has been rebuilt since
}

// A file gathers the lines of one path. Binaries may have been built from
// different versions of it; all counts are carried to the lines of one.
type file struct {
	source Source
	lines  map[int]*line
}

// A version is a file as one binary knew it.
type version struct {
	file   *file
	unsure bool
	moves  *text.Map // to the file's lines; nil if they are the same
}

func (s *summer) addFiles(sources []Source) {
	for _, source := range sources {
		switch f := s.files[source.Path]; {
		case f == nil:
			s.files[source.Path] = &file{source: source, lines: map[int]*line{}}
		case f.source.Outdated && !source.Outdated:
			f.source = source
		}
	}
	for _, source := range sources {
		f := s.files[source.Path]
		v := &version{file: f, unsure: source.Unsure}
		if source.Text != nil && f.source.Text != nil && source.Text.String() != f.source.Text.String() {
			v.moves = text.NewMap(source.Text, f.source.Text)
		}
		s.versions[source.Recorded] = v
	}
}

// lineAt returns the line at a position in debug info, or nil and the reason why there is none.
func (s *summer) lineAt(recorded *indexer.File, number uint32) (*line, heat.Reason) {
	v := s.versions[recorded]
	if v == nil {
		return nil, heat.NoDebugInfo
	}
	if number == 0 {
		return nil, heat.NoLine
	}
	n, fate := int(number), text.Kept
	if v.moves != nil {
		n, fate = v.moves.Line(n)
		if fate == text.Removed {
			return nil, heat.LineRemoved
		}
	}
	l := v.file.lines[n]
	if l == nil {
		l = s.lines.add()
		l.Position = heat.Position{Path: v.file.source.Path, Line: n}
		v.file.lines[n] = l
	}
	l.Stale = l.Stale || v.unsure || fate == text.Changed
	return l, ""
}

// positionAt returns where a position in debug info is, or nowhere.
func (s *summer) positionAt(recorded *indexer.File, number uint32) heat.Position {
	l, _ := s.lineAt(recorded, number)
	return l.position()
}

// positionOf returns the line of a site. Lacking one, it gives that of the
// next site that has one, which is where a reader would look.
func (s *summer) positionOf(r Ref) heat.Position {
	if r.Body == 0 {
		return heat.Position{}
	}
	l := s.lineOf(r)
	if l == nil && s.executions() {
		l = s.nextLine(r)
	}
	if l != nil {
		return l.Position
	}
	return s.functionOf[r.Body-1].Position
}

// nextLine returns the first line from a site on, or nil.
func (s *summer) nextLine(r Ref) *line {
	next := s.nextLines[r.Body]
	if next == nil {
		next = slices.Clone(s.linesOf[r.Body-1])
		for i := len(next) - 2; i >= 0; i-- {
			next[i] = cmp.Or(next[i], next[i+1])
		}
		s.nextLines[r.Body] = next
	}
	return next[r.Site]
}

// lineOf returns the line of a site, or nil.
func (s *summer) lineOf(r Ref) *line {
	if r.Body == 0 {
		return nil
	}
	return s.linesOf[r.Body-1][r.Site]
}

// aimedLine returns one of the lines that a site belongs to, or nil.
func (s *summer) aimedLine(r Ref, aim Aim) *line {
	at := s.tally.Body(r).location(int(r.Site))
	if aim.GUID != 0 {
		at = s.nextIn(aim.GUID, r)
	}
	for range aim.Out {
		if at.Scope != nil && at.Scope.Parent != nil {
			at = indexer.Location{Position: at.Scope.Call, Scope: at.Scope.Parent}
		}
	}
	if aim.Declaration && at.Scope != nil {
		at.File, at.Line = at.Scope.Function.File, at.Scope.Function.Line
	}
	l, _ := s.lineAt(at.File, at.Line)
	return l
}

// nextIn returns the first line of a function, inlined or not, from a site on.
// A pseudo-probe has no code, and the instruction after it is often another function's.
func (s *summer) nextIn(guid uint64, r Ref) indexer.Location {
	const reach = 256 // instructions
	for ahead := range reach {
		at := s.tally.Body(r).location(int(r.Site) + ahead)
		for ; at.Scope != nil; at.Position, at.Scope = at.Scope.Call, at.Scope.Parent {
			f := at.Scope.Function
			if s.guids[f] == 0 {
				s.guids[f] = indexer.GUID(f.Symbol)
			}
			if s.guids[f] == guid && at.Line != 0 {
				return at
			}
		}
	}
	return indexer.Location{}
}
