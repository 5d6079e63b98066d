package symname

import "sync"

// A Memo demangles each symbol once: a template's name takes longer to demangle
// than its counts take to add up.
type Memo struct {
	mu    sync.Mutex
	names map[string]string
}

// NewMemo returns a memo that starts from, and takes over, what All returned for another; that may be nil.
func NewMemo(names map[string]string) *Memo {
	if names == nil {
		names = map[string]string{}
	}
	return &Memo{names: names}
}

// Demangle is the function Demangle. It is safe for concurrent use.
func (m *Memo) Demangle(symbol string) string {
	if !isMangled(symbol) {
		return symbol
	}
	m.mu.Lock()
	name, ok := m.names[symbol]
	m.mu.Unlock()
	if !ok {
		name = Demangle(symbol)
		m.mu.Lock()
		m.names[symbol] = name
		m.mu.Unlock()
	}
	return name
}

// All returns the memo's own map of names by symbol.
func (m *Memo) All() map[string]string { return m.names }
