package heat

import (
	"maps"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A file gathers the lines of one path.
type file struct {
	source *symbolized.Source
	rank   int32         // its place in the order of paths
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
	*symbolized.Version
	file *file
}

func (s *aggregator) addFiles() {
	for recorded, v := range s.profile.Versions() {
		if s.files[v.Shown.Path] == nil {
			s.files[v.Shown.Path] = &file{source: v.Shown, pages: map[int]*page{}}
		}
		s.hasOwnSources = s.hasOwnSources || v.Shown.Own
		s.versions[recorded] = version{v, s.files[v.Shown.Path]}
	}
	for rank, path := range slices.Sorted(maps.Keys(s.files)) {
		s.files[path].rank = int32(rank)
	}
}

// lineAt returns the line at a position in debug info, or nil and the reason why there is none.
func (s *aggregator) lineAt(recorded *indexer.File, number uint32) (*line, symbolized.Reason) {
	v := s.versions[recorded]
	n, stale, missing := v.Line(number)
	if missing != "" {
		return nil, missing
	}
	slot := v.file.slot(n)
	if *slot == nil {
		*slot = s.lines.New()
		(*slot).isOwn, (*slot).fileRank = v.Shown.Own, v.file.rank
		(*slot).Position = Position{Path: v.file.source.Path, Line: n}
	}
	l := *slot
	l.Stale = l.Stale || stale
	return l, ""
}
