package symbolized

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
)

// An InlineStack is a scope of debug info and those around it. Neighbouring
// instructions share most of theirs, so following it does less work than a
// table of all scopes would.
type InlineStack struct {
	Scopes []*indexer.Scope // outermost first
	spare  []*indexer.Scope
}

// MoveTo makes the stack end at a scope, which may be nil, and returns how many of its scopes stay.
func (t *InlineStack) MoveTo(innermost *indexer.Scope) (kept int) {
	scopes := t.spare[:0]
	for s := innermost; s != nil; s = s.Parent {
		scopes = append(scopes, s)
	}
	slices.Reverse(scopes)
	for kept < min(len(scopes), len(t.Scopes)) && scopes[kept] == t.Scopes[kept] {
		kept++
	}
	t.Scopes, t.spare = scopes, t.Scopes
	return kept
}
