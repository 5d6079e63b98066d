package history

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	sightingKind = "sighting"
	tallyKind    = "tally"
	aliasKind    = "alias"
)

// Recall fills in what was noted about the profiles that key stands for, and reports whether there is a note.
func (s *Store) Recall(key string, note any) bool {
	if !s.getValue(sightingKind, key, note) {
		return false
	}
	if e := (entry{tallyKind, key}); s.used[e] == nil {
		s.used[e] = s.earlier[e] // the next load may need it
	}
	return true
}

// Remember keeps a located, marked tally, and a note of the builds that it is about.
func (s *Store) Remember(key string, note any, t *symbolized.Profile) {
	if s == nil {
		return
	}
	locations := make([][]indexer.Location, len(t.Symbols))
	for i, b := range t.Symbols {
		locations[i] = b.Locations
	}
	s.putValue(sightingKind, key, note)
	s.draft(tallyKind, key, func() []byte {
		data, _ := t.AppendBinary(encodeLocations(locations...)) // what is not whole does not decode
		return data
	})
}

// Tally returns the tally that was remembered under key, or nil.
func (s *Store) Tally(key string) *symbolized.Profile {
	c := cursor.New(s.get(tallyKind, key))
	locations := decodeLocations(&c)
	var t symbolized.Profile
	if c.Err() != nil || t.UnmarshalBinary(c.Rest()) != nil {
		return nil
	}
	for _, b := range t.Symbols {
		if len(b.Sites) > len(locations) {
			return nil
		}
		b.Locations, locations = slices.Clip(locations[:len(b.Sites)]), locations[len(b.Sites):]
	}
	return &t
}

// Alias returns the key that another name was last given to, or "".
func (s *Store) Alias(name string) string { return string(s.get(aliasKind, name)) }

// SetAlias gives a key another name.
func (s *Store) SetAlias(name, key string) { s.put(aliasKind, name, []byte(key)) }
