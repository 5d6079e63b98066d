package history

import "github.com/hotlens/hotlens/internal/base/symname"

const namesKind = "names"

// Names returns the names that were last demangled for the profile at a path,
// and a function that keeps those that are needed this time.
func (s *Store) Names(path string) (names *symname.Memo, keep func()) {
	if s == nil {
		return symname.NewMemo(nil), func() {}
	}
	key := s.version + path
	names = symname.NewMemo(decodeStrings(s.get(namesKind, key)))
	return names, func() {
		if asked, grown := names.Asked(); grown {
			s.put(namesKind, key, encodeStrings(asked))
		}
	}
}
