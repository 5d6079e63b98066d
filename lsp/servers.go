package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

type queryOptionsParams struct {
	Query string      `json:"query"` // or only a server's address
	Key   remote.Part `json:"key"`
}

type queryOptionList struct {
	Prompt  string           `json:"prompt"`
	Options []option         `json:"options"`
	Error   *problem.Problem `json:"error,omitzero"`
}

// listQueryOptions answers hotlens/queryOptions. A server's failure is part of the result, since its code and cure are for the client to act on.
func (s *server) listQueryOptions(ctx context.Context, p *queryOptionsParams) (queryOptionList, error) {
	if !remote.IsQuery(p.Query) {
		return queryOptionList{}, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the query must start with pyroscope+ or parca+, and then an http or https URL")
	}
	async(ctx)
	prompt, choices, err := remote.Choices(ctx, p.Query, p.Key)
	if err != nil {
		return queryOptionList{Error: new(problem.From(err))}, nil
	}
	list := queryOptionList{Prompt: prompt}
	for _, c := range choices {
		list.Options = append(list.Options, option{c.Query, wording.Plain(c.Label), wording.Plain(c.Detail)})
	}
	return list, nil
}

// revisionTrouble returns what keeps the counts from being carried from the deployed revision. A new profile would not cure that.
func revisionTrouble(s *workspace.Snapshot) (string, *problem.Problem) {
	words := map[string]string{workspace.CodeRevisionsMixed: "revisions mixed", workspace.CodeRevisionMissing: "revision not fetched"}
	for i, w := range s.Warnings {
		if words[w.Code] != "" && slices.Contains(s.Profiles, w.Path) {
			return words[w.Code], &s.Warnings[i]
		}
	}
	return "", nil
}
