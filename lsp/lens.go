package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

const showHottestLine = "hotlens.showHottestLine"

func (s *server) codeLens(_ context.Context, p *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	src := s.state().source(p.TextDocument.URI)
	if src == nil {
		return nil, nil
	}
	var lenses []protocol.CodeLens
	declared := src.declarations(1, src.current.text.Len())
	for _, n := range slices.Sorted(maps.Keys(declared)) {
		target := src.hottestLine(declared[n][0])
		file, err := protocol.Marshal(src.uri(target.Path))
		if err != nil {
			return nil, err
		}
		lenses = append(lenses, protocol.CodeLens{Range: codeRange(src.current.text, n), Command: protocol.Command{
			Title:     wording.Lens(src.Heat, declared[n]),
			Tooltip:   new("Go to its hottest line"),
			Command:   showHottestLine,
			Arguments: []protocol.LSPAny{file, fmt.Append(nil, target.Line-1)},
		}})
	}
	return lenses, nil
}

// hottestLine returns the heaviest line of fn that the editor can open.
func (v *requestView) hottestLine(fn *heat.Function) heat.Position {
	for _, share := range fn.Lines {
		if share.Line > 0 && v.uri(share.Path) != "" {
			return share.Position
		}
	}
	return fn.Position
}

func (s *server) executeCommand(ctx context.Context, p *protocol.ExecuteCommandParams) (any, error) {
	target, line, ok := fileAndLine(p.Arguments)
	if p.Command != showHottestLine || !ok {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the only command is %s, with a file's URI and a line", showHottestLine)
	}
	start := protocol.Position{Line: line}
	if src := s.state().source(target); src != nil {
		start = codeRange(src.current.text, int(line)+1).Start
	}
	if !s.client.showDocument {
		s.show(protocol.MessageTypeInfo, fmt.Sprintf("its hottest line is %s:%d", pathOf(target), line+1))
		return nil, nil
	}
	jsonrpc2.Async(ctx)
	s.callIgnoringResult("window/showDocument", &protocol.ShowDocumentParams{URI: target, TakeFocus: new(true), Selection: &protocol.Range{Start: start, End: start}})
	return nil, nil
}

// fileAndLine decodes the arguments of a lens's command.
func fileAndLine(arguments []protocol.LSPAny) (file uri.URI, line uint32, ok bool) {
	if len(arguments) != 2 {
		return "", 0, false
	}
	err := errors.Join(protocol.Unmarshal(arguments[0], &file), protocol.Unmarshal(arguments[1], &line))
	return file, line, err == nil && file.IsFile()
}
