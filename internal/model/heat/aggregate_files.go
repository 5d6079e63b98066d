package heat

import (
	"maps"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A file gathers the lines of one path. Binaries may have been built from
// different versions of it; all counts are carried to the lines of one.
type file struct {
	source symbolized.Source
	pages  map[int]*page // by line number / pageSize
	last   *page         // the one that was asked for last
}

// A page holds neighbouring lines, as neighbouring instructions mostly have.
type page struct {
	number int
	lines  [pageSize]*line
}

const pageSize = 16

// slot returns where line n is kept.
func (f *file) slot(n int) **line {
	if number := n / pageSize; f.last == nil || f.last.number != number {
		if f.pages[number] == nil {
			f.pages[number] = &page{number: number}
		}
		f.last = f.pages[number]
	}
	return &f.last.lines[n%pageSize]
}

// lines yields the file's lines, ascending.
func (f *file) lines(yield func(*line) bool) {
	for _, number := range slices.Sorted(maps.Keys(f.pages)) {
		for _, l := range f.pages[number].lines {
			if l != nil && !yield(l) {
				return
			}
		}
	}
}

// A version is a file as one binary knew it.
type version struct {
	file   *file
	unsure bool
	moves  *linemap.Map // to the file's lines; nil if they are the same
}

func (s *aggregator) addFiles(sources []symbolized.Source) {
	for _, source := range sources {
		switch f := s.files[source.Path]; {
		case f == nil:
			s.files[source.Path] = &file{source: source, pages: map[int]*page{}}
		case f.source.Outdated && !source.Outdated:
			f.source = source
		}
	}
	for _, source := range sources {
		f := s.files[source.Path]
		v := &version{file: f, unsure: source.Unsure}
		if source.Text != nil && f.source.Text != nil && source.Text.String() != f.source.Text.String() {
			v.moves = linemap.NewMap(source.Text, f.source.Text)
		}
		s.versions[source.Recorded] = v
	}
}

// lineAt returns the line at a position in debug info, or nil and the reason why there is none.
func (s *aggregator) lineAt(recorded *indexer.File, number uint32) (*line, symbolized.Reason) {
	v := s.versions[recorded]
	if v == nil {
		return nil, symbolized.NoDebugInfo
	}
	if number == 0 {
		return nil, symbolized.NoLine
	}
	n, fate := int(number), linemap.Kept
	if v.moves != nil {
		n, fate = v.moves.Line(n)
		if fate == linemap.Removed {
			return nil, symbolized.LineRemoved
		}
	}
	slot := v.file.slot(n)
	if *slot == nil {
		*slot = s.lines.add()
		(*slot).Position = Position{Path: v.file.source.Path, Line: n}
	}
	l := *slot
	l.Stale = l.Stale || v.unsure || fate == linemap.Changed
	return l, ""
}

// positionAt returns where a position in debug info is, or nowhere.
func (s *aggregator) positionAt(recorded *indexer.File, number uint32) Position {
	l, _ := s.lineAt(recorded, number)
	return l.position()
}
