package regular

import (
	"maps"
	"sync"
)

// Stamps remembers the stamp that each file had when it was first asked about.
// The zero value is ready, and safe for concurrent use.
type Stamps struct {
	mu    sync.Mutex
	first map[string]Stamp
}

// Note returns a file's first stamp. Call it before reading the file.
func (s *Stamps) Note(path string) Stamp {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.first == nil {
		s.first = map[string]Stamp{}
	}
	if _, ok := s.first[path]; !ok {
		s.first[path] = StampOf(path)
	}
	return s.first[path]
}

// All returns the stamps by path.
func (s *Stamps) All() map[string]Stamp {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.first)
}
