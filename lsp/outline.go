package lsp

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/profile"
)

// documentSymbol lists the functions of a profile.
func (s *server) documentSymbol(ctx context.Context, p *protocol.DocumentSymbolParams) (any, error) {
	state := s.state()
	async(ctx)
	t := state.profileText(pathOf(p.TextDocument.URI))
	if t == nil {
		return nil, nil
	}
	var (
		tree []protocol.DocumentSymbol
		flat []protocol.SymbolInformation
	)
	for _, e := range profile.Outline(t.String()) {
		name, span := cmp.Or(wording.Label(displayName(e)), "?"), spanOf(t, e)
		if s.client.symbolTree {
			tree = append(tree, protocol.DocumentSymbol{
				Name: name, Detail: new(wording.Digits(e.Count)), Kind: protocol.SymbolKindFunction, Range: span, SelectionRange: span,
			})
		} else {
			flat = append(flat, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: name, Kind: protocol.SymbolKindFunction},
				Location:              protocol.Location{URI: p.TextDocument.URI, Range: span},
			})
		}
	}
	if s.client.symbolTree {
		return tree, nil
	}
	return flat, nil
}
