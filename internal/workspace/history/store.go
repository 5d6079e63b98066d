// Package history remembers what a load learned and a later one cannot find out
// again: which build a profile belonged to, and the source that the build was
// made from. It also keeps the answers that debug info gave, to save time.
//
// All of it is disposable. Losing it may make counts stale or withhold them.
package history

import (
	"bytes"
	"encoding/gob"
	"runtime/debug"

	"github.com/hotlens/hotlens/internal/workspace/cache"
)

// format is part of every key. Raise it when what is stored changes its shape or meaning.
const format = "14 "

// A Memory is the entries that one load used. Handed to the next load, it
// carries history through a server's life where the cache cannot be written.
type Memory map[entry][]byte

type entry struct{ kind, key string }

// A Store is one load's view of history. A nil *Store remembers nothing.
type Store struct {
	cache   *cache.Cache
	version string // in the keys of what only saves time, which another version of hotlens may work out differently
	earlier Memory
	used    Memory
	pending []entry
	drafts  map[entry]func() []byte  // pending entries that are yet to be encoded
	batches map[string]func() []byte // by identity, the encoded answers that Locate last used
}

// Open returns a store over a cache, which may be nil, and an earlier load's memory.
func Open(c *cache.Cache, earlier Memory) *Store {
	s := &Store{cache: c, earlier: earlier, used: Memory{}, drafts: map[entry]func() []byte{}, batches: map[string]func() []byte{}}
	if info, ok := debug.ReadBuildInfo(); ok {
		s.version = info.Main.Version + " "
	}
	return s
}

// Commit saves what the load added, and returns the memory for the next one.
// A load whose files changed under it must not call it.
func (s *Store) Commit() Memory {
	if s == nil {
		return nil
	}
	s.Encode()
	for _, e := range s.pending {
		s.cache.Put(e.kind, format+e.key, s.used[e])
	}
	s.pending = nil
	clear(s.batches)
	for e := range s.used {
		if e.kind == answersKind || e.kind == namesKind { // large, and only a saving of time
			delete(s.used, e)
		}
	}
	return s.used
}

// Encode encodes the locations and profiles that the store was given, which must not change until then.
// That takes about as long as summing a profile, so a load does the two side by side.
func (s *Store) Encode() {
	if s == nil {
		return
	}
	for e, encode := range s.drafts {
		s.used[e] = encode()
	}
	clear(s.drafts)
}

func (s *Store) get(kind, key string) []byte {
	if s == nil {
		return nil
	}
	e := entry{kind, key}
	if s.drafts[e] != nil {
		s.Encode()
	}
	if s.used[e] == nil {
		data, ok := s.cache.Get(kind, format+key)
		if !ok {
			data = s.earlier[e]
		}
		s.used[e] = data
	}
	return s.used[e]
}

func (s *Store) put(kind, key string, data []byte) {
	if s != nil {
		s.used[entry{kind, key}] = data
		s.pending = append(s.pending, entry{kind, key})
	}
}

func (s *Store) draft(kind, key string, encode func() []byte) {
	s.put(kind, key, nil)
	s.drafts[entry{kind, key}] = encode
}

func (s *Store) getValue(kind, key string, value any) bool {
	data := s.get(kind, key)
	return data != nil && gob.NewDecoder(bytes.NewReader(data)).Decode(value) == nil
}

func (s *Store) putValue(kind, key string, value any) {
	var data bytes.Buffer
	if s != nil && gob.NewEncoder(&data).Encode(value) == nil {
		s.put(kind, key, data.Bytes())
	}
}
