package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
)

func (s *server) hover(ctx context.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	state := s.state()
	if src := state.source(p.TextDocument.URI); src != nil {
		async(ctx) // finding a function's callers goes through all stacks
		text := wording.Hover(src.Heat, src.subject(ctx, int(p.Position.Line)+1), s.style(src.requestView))
		return s.hoverOf(text, nil), nil
	}
	e, err := s.entryAt(ctx, state, p.TextDocumentPositionParams)
	if e == nil {
		return nil, err
	}
	return s.hoverOf(wording.EntryHover(e.Heat, e.Entry, s.style(e.requestView)), &e.span), nil
}

func (s *server) style(v *requestView) wording.Style {
	return wording.Style{Markdown: s.client.markdown, URL: func(path string) string { return string(v.uri(path)) }}
}

func (s *server) hoverOf(text string, span *protocol.Range) *protocol.Hover {
	if text == "" {
		return nil
	}
	kind := protocol.MarkupKindPlainText
	if s.client.markdown {
		kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: kind, Value: text}, Range: span}
}
