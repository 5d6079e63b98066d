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
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
)

const showHottestLine = "hotlens.showHottestLine"

func (s *server) codeLens(_ context.Context, p *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	src := s.state().source(p.TextDocument.URI)
	if src == nil {
		return nil, nil
	}
	var lenses []protocol.CodeLens
	declared := src.declarations(1, src.current.text.Len(), s.client.inlinedLenses)
	for _, n := range slices.Sorted(maps.Keys(declared)) {
		target := src.hottestLine(declared[n][0])
		file, err := protocol.Marshal(src.uri(target.Path))
		if err != nil {
			return nil, err
		}
		lenses = append(lenses, protocol.CodeLens{Range: codeRange(src.current.text, n), Command: protocol.Command{
			Title:     wording.WithFilter(wording.Lens(src.Heat, declared[n]), src.Filter),
			Tooltip:   new("Go to its hottest line"),
			Command:   showHottestLine,
			Arguments: []protocol.LSPAny{file, fmt.Append(nil, target.Line-1)},
		}})
		lenses = s.appendAssemblyLens(lenses, src, n)
	}
	return lenses, nil
}

// hottestLine returns the heaviest line of fn that the editor can open. Unless
// the user asks for self cost, it never leads from their function into a library's header.
func (v *requestView) hottestLine(fn *heat.Function) heat.Position {
	staysOwn := fn.IsOwn && v.Heat.Cost != heat.Self
	hottest, found := heat.Share{Position: fn.Position}, false
	consider := func(heaviestFirst []heat.Share) {
		i := slices.IndexFunc(heaviestFirst, func(share heat.Share) bool {
			file := v.Heat.Files[share.Path]
			return share.Line > 0 && (!staysOwn || file != nil && file.IsOwn) && v.uri(share.Path) != ""
		})
		if i >= 0 && (!found || heaviestFirst[i].Weight > hottest.Weight) {
			hottest, found = heaviestFirst[i], true
		}
	}
	if consider(fn.Lines); staysOwn {
		consider(fn.OwnLines)
	}
	return hottest.Position
}

func (s *server) executeCommand(ctx context.Context, p *protocol.ExecuteCommandParams) (any, error) {
	if choice := new(selectParams); p.Command == selectCommand && len(p.Arguments) == 1 && decode(p.Arguments[0], choice) == nil {
		_, err := s.choose(ctx, choice)
		return nil, err
	}
	target, line, ok := fileAndLine(p.Arguments)
	if p.Command != showHottestLine || !ok {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the commands are %s, with a file's URI and a line, and %s, with the parameters of hotlens/select", showHottestLine, selectCommand)
	}
	start := protocol.Position{Line: line}
	if src := s.state().source(target); src != nil {
		start = codeRange(src.current.text, int(line)+1).Start
	}
	if !s.client.showDocument {
		s.show(protocol.MessageTypeInfo, fmt.Sprintf("its hottest line is %s:%d", pathOf(target), line+1))
		return nil, nil
	}
	async(ctx)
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

// appendAssemblyLens adds the lens that opens the assembly of line n, if the client has that view and the profile may count instructions.
func (s *server) appendAssemblyLens(lenses []protocol.CodeLens, src *source, n int) []protocol.CodeLens {
	if !s.client.assemblyLenses || src.Profile == nil || src.Heat.Metric.Method == symbolized.Coverage ||
		!slices.ContainsFunc(src.Profile.Symbols, func(symbol *symbolized.SymbolCounts) bool { return !symbol.Coarse }) {
		return lenses
	}
	file, _ := protocol.Marshal(src.uri(src.file.Path)) // it is a string
	return append(lenses, protocol.CodeLens{Range: codeRange(src.current.text, n), Command: protocol.Command{
		Title: "assembly", Tooltip: new("Show its instructions beside the source"),
		Command: "hotlens.showAssembly", Arguments: []protocol.LSPAny{file, fmt.Append(nil, n-1)},
	}})
}
