package history

const sourcesKind = "sources"

// Sources returns the texts that were kept for a build, by the caller's names for them. It is never nil.
func (s *Store) Sources(identity string) map[string]string {
	return decodeStrings(s.get(sourcesKind, identity))
}

// SetSources replaces them.
func (s *Store) SetSources(identity string, texts map[string]string) {
	if s != nil {
		s.put(sourcesKind, identity, encodeStrings(texts))
	}
}
