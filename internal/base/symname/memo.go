package symname

import "sync"

// A Memo demangles each symbol once: a template's name takes longer to demangle
// than its counts take to add up.
type Memo struct {
	earlier map[string]string

	mu    sync.Mutex
	used  map[string]string
	grown bool
}

// NewMemo returns a memo that knows the names that an earlier one was asked for; they may be nil.
func NewMemo(earlier map[string]string) *Memo {
	return &Memo{earlier: earlier, used: make(map[string]string, len(earlier))}
}

// Demangle is the function Demangle. It is safe for concurrent use.
func (m *Memo) Demangle(symbol string) string {
	if !isMangled(symbol) {
		return symbol
	}
	m.mu.Lock()
	name, ok := m.used[symbol]
	m.mu.Unlock()
	if ok {
		return name
	}
	if name, ok = m.earlier[symbol]; !ok {
		name = Demangle(symbol)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used[symbol], m.grown = name, m.grown || !ok
	return name
}

// Asked returns the names that Demangle gave, by symbol, and whether any is new. Call it after the last Demangle.
func (m *Memo) Asked() (names map[string]string, grown bool) { return m.used, m.grown }
