package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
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
