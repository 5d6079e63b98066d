package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
)

const selectCommand = "hotlens.select"

type codeActionParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Range        protocol.Range                  `json:"range"`
}

// codeAction stands in for the pickers in editors such as Helix, for which no extension can add commands.
func (s *server) codeAction(ctx context.Context, p *codeActionParams) (actions []protocol.Command, err error) {
	const perFilter = 3 // the menu is shared with the language's own actions
	state, file := s.state(), p.TextDocument.URI
	src := state.source(file)
	if src == nil {
		return nil, nil
	}
	async(ctx)
	add := func(title string, choices map[string]string) {
		var argument []byte
		if argument, err = protocol.Marshal(map[string]any{"folder": file, "selection": choices}); err == nil {
			actions = append(actions, protocol.Command{Title: "hotlens: " + title, Command: selectCommand, Arguments: []protocol.LSPAny{argument}})
		}
	}
	if !src.Filter.IsZero() {
		add("clear the filter, "+wording.Plain(src.Filter.String()), map[string]string{"thread": "", "process": "", "label": "", "time": "", "focus": ""})
	}
	for _, o := range costOptions(src.Heat) {
		if o.Value != string(src.Heat.Cost) {
			add("show "+o.Value+" cost", map[string]string{"cost": o.Value})
		}
	}
	for _, o := range src.focusOptions(ctx, int(p.Range.Start.Line)+1) {
		add("focus on "+o.Label, map[string]string{"focus": o.Value})
	}
	for _, key := range []string{"thread", "process", "label"} {
		list, _ := state.options(ctx, &optionsParams{Folder: file, Key: key}) // these keys have options
		if options := list.Options[1:]; len(options) > 1 {
			for _, o := range options[:min(len(options), perFilter)] {
				add("show only "+key+" "+o.Label+" ("+o.Detail+")", map[string]string{key: o.Value})
			}
		}
	}
	return actions, err
}
