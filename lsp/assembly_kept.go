package lsp

import (
	"context"
	"sync"

	"github.com/hotlens/hotlens/internal/disasm"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/workspace"
)

// keptListings spares a snapshot's open views from reading the binary again after each edit.
type keptListings struct {
	mu       sync.Mutex
	snapshot *workspace.Snapshot // the one that has the instructions
	latest   []keptListing       // oldest first
}

type keptListing struct {
	*assembly.Listing
	symbol int
	syntax disasm.Syntax
}

func (k *keptListings) code(ctx context.Context, shown *workspace.Snapshot, r workspace.Request) (_ *workspace.Snapshot, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.snapshot == nil {
		k.snapshot, err = shown.ByAddress(ctx, r)
	}
	return k.snapshot, err
}

// list takes a copy from the snapshot that code has returned. The caller must not change the listing.
func (k *keptListings) list(ctx context.Context, r workspace.Request, c assembly.Copy, syntax disasm.Syntax) (*assembly.Listing, error) {
	const maxKept = 8 // more views than fit on a screen
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, kept := range k.latest {
		if kept.symbol == c.Symbols[0] && kept.syntax == syntax {
			return kept.Listing, nil
		}
	}
	listings, err := k.snapshot.Assembly(ctx, r, []assembly.Copy{c}, syntax)
	if err != nil {
		return nil, err
	}
	k.latest = append(k.latest[max(len(k.latest)-maxKept+1, 0):], keptListing{listings[0], c.Symbols[0], syntax})
	return listings[0], nil
}
