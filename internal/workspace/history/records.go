package history

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	recordKind  = "record"
	profileKind = "profile"
	aliasKind   = "alias"
)

// Recall fills in the record of the profiles that key stands for, and reports whether there is one.
func (s *Store) Recall(key string, record any) bool {
	if !s.getValue(recordKind, key, record) {
		return false
	}
	if e := (entry{profileKind, key}); s.used[e] == nil {
		s.used[e] = s.earlier[e] // the next load may need it
	}
	return true
}

// Note keeps a record that has no profile with it.
func (s *Store) Note(key string, record any) { s.putValue(recordKind, key, record) }

// Remember keeps a symbolized profile whose functions have been located and identified, and a record of the builds that it is about.
func (s *Store) Remember(key string, record any, t *symbolized.Profile) {
	if s == nil {
		return
	}
	locations := make([][]indexer.Location, len(t.Symbols))
	for i, b := range t.Symbols {
		locations[i] = b.Locations
	}
	s.putValue(recordKind, key, record)
	s.draft(profileKind, key, func() []byte {
		data, _ := t.AppendBinary(encodeLocations(locations...)) // what is not whole does not decode
		return data
	})
}

// Profile returns the symbolized profile that was remembered under key, or nil.
func (s *Store) Profile(key string) *symbolized.Profile {
	c := cursor.New(s.get(profileKind, key))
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
