package history

import "github.com/hotlens/hotlens/internal/symname"

const namesKind = "names"

// Names returns the names that were demangled for the profiles that key stands
// for, and a function that keeps those added since.
func (s *Store) Names(key string) (names *symname.Memo, keep func()) {
	if s == nil {
		return symname.NewMemo(nil), func() {}
	}
	key = s.version + key
	names = symname.NewMemo(decodeStrings(s.get(namesKind, key)))
	known := len(names.All())
	return names, func() {
		if len(names.All()) > known {
			s.put(namesKind, key, encodeStrings(names.All()))
		}
	}
}
