package workspace

import (
	"path/filepath"
	"sync"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/profile"
)

// index prepares the snapshot's queries. Only an editor asks them, so their tables are made on first use.
func (s *Snapshot) index(files []*profileFile, positions [][]heat.Position) {
	places := make([][]profile.Place, len(positions))
	for i := range positions {
		if !files[i].evicted {
			s.Indexed = append(s.Indexed, files[i].path)
		}
		if positions[i] != nil {
			places[i] = files[i].Places
		}
	}
	s.places = sync.OnceValue(func() map[profile.Place]heat.Position {
		table := map[profile.Place]heat.Position{}
		for i := range places {
			for id, position := range positions[i] {
				if position.Path != "" {
					table[places[i][id]] = position
				}
			}
		}
		return table
	})
	sources := s.Heat.Files
	s.realPaths = sync.OnceValue(func() map[string]string {
		table := map[string]string{}
		for path, file := range sources {
			if !file.Found {
				continue
			}
			if resolved, err := filepath.EvalSymlinks(path); err == nil {
				table[resolved] = path
			}
		}
		return table
	})
}

// Place returns the source of a place that one of the Indexed profiles names.
func (s *Snapshot) Place(p profile.Place) (heat.Position, bool) {
	if s.places == nil {
		return heat.Position{}, false
	}
	position, ok := s.places()[p]
	return position, ok
}

// Cause returns why the load put no count on any line: its Failure, or else
// the warning about a binary that explains it. It returns nil if there is neither.
func (s *Snapshot) Cause() *problem.Problem {
	if s.Failure != nil || s.placesLines() {
		return s.Failure
	}
	return causeIn(s.Warnings)
}

// File returns the heat of a source file, by any path that leads to it, or nil.
func (s *Snapshot) File(path string) *heat.File {
	if s.Heat == nil {
		return nil
	}
	if file := s.Heat.Files[path]; file != nil || s.realPaths == nil {
		return file
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	return s.Heat.Files[s.realPaths()[resolved]]
}
