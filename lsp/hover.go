package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
)

func (s *server) hover(ctx context.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	sc := s.scene()
	if src := sc.source(p.TextDocument.URI); src != nil {
		story := wording.Hover(src.Heat, src.subject(int(p.Position.Line)+1), s.style(src.viewpoint))
		return s.hoverOf(story, nil), nil
	}
	e, err := s.entryAt(ctx, sc, p.TextDocumentPositionParams)
	if e == nil {
		return nil, err
	}
	return s.hoverOf(wording.EntryHover(e.Heat, e.Entry, s.style(e.viewpoint)), &e.span), nil
}

func (s *server) style(v *viewpoint) wording.Style {
	return wording.Style{Markdown: s.client.markdown, URL: func(path string) string { return string(v.uri(path)) }}
}

func (s *server) hoverOf(story string, span *protocol.Range) *protocol.Hover {
	if story == "" {
		return nil
	}
	kind := protocol.MarkupKindPlainText
	if s.client.markdown {
		kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: kind, Value: story}, Range: span}
}
