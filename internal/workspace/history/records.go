package history

import (
	"encoding/binary"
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
// The identities are those of its modules. It keeps a copy of the answers that Locate gave for them, which are encoded already.
func (s *Store) Remember(key string, record any, p *symbolized.Profile, identities []string) {
	if s == nil {
		return
	}
	var batches []func() []byte
	for _, identity := range identities {
		batches = append(batches, s.batches[identity])
	}
	var others [][]indexer.Location
	for _, b := range p.Symbols {
		if !b.LocatedByAddress || b.Module >= len(batches) || batches[b.Module] == nil {
			others = append(others, b.Locations)
		}
	}
	s.putValue(recordKind, key, record)
	s.draft(profileKind, key, func() []byte {
		encoded, room := make([][]byte, len(batches)), p.LikelySize()
		for i, encode := range batches {
			if encode != nil {
				encoded[i] = encode()
			}
			room += binary.MaxVarintLen64 + len(encoded[i])
		}
		data := binary.AppendUvarint(encodeLocations(room, others...), uint64(len(encoded)))
		for _, batch := range encoded {
			data = appendString(data, asString(batch))
		}
		data, _ = p.AppendBinary(data) // what is not whole does not decode
		return data
	})
}

// Profile returns the symbolized profile that was remembered under key, or nil.
func (s *Store) Profile(key string) *symbolized.Profile {
	c := cursor.New(s.get(profileKind, key))
	others := decodeLocations(&c)
	batches := make([][]byte, c.Count(c.ULEB(), 1))
	for i := range batches {
		batches[i] = c.Bytes(c.ULEB())
	}
	var p symbolized.Profile
	if c.Err() != nil || p.UnmarshalBinary(c.Rest()) != nil {
		return nil
	}
	for _, b := range p.Symbols {
		if b.LocatedByAddress && uint(b.Module) < uint(len(batches)) && len(batches[b.Module]) > 0 {
			continue
		}
		if len(b.Sites) > len(others) {
			return nil
		}
		b.Locations, others = slices.Clip(others[:len(b.Sites)]), others[len(b.Sites):]
	}
	for module, batch := range batches {
		if len(batch) > 0 && p.Locate(module, decodeAnswers(batch).locate) != nil {
			return nil
		}
	}
	return &p
}

// Alias returns the key that another name was last given to, or "".
func (s *Store) Alias(name string) string { return string(s.get(aliasKind, name)) }

// SetAlias gives a key another name.
func (s *Store) SetAlias(name, key string) { s.put(aliasKind, name, []byte(key)) }
