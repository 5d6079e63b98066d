package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// route answers a message that came between initialize and shutdown.
func (s *server) route(ctx context.Context, r *jsonrpc2.Request) (any, error) {
	switch r.Method() {
	case "workspace/didChangeConfiguration":
		return notice(r, s.didChangeConfiguration)
	case "workspace/didChangeWorkspaceFolders":
		return notice(r, s.didChangeWorkspaceFolders)
	case "workspace/executeCommand":
		return answer(ctx, r, s.executeCommand)
	case "textDocument/didOpen":
		return notice(r, s.didOpen)
	case "textDocument/didChange":
		return notice(r, s.didChange)
	case "textDocument/didClose":
		return notice(r, s.didClose)
	case "textDocument/hover":
		return answer(ctx, r, s.hover)
	case "textDocument/codeLens":
		return answer(ctx, r, s.codeLens)
	case "textDocument/inlayHint":
		return answer(ctx, r, s.inlayHint)
	case "textDocument/definition":
		return answer(ctx, r, s.definition)
	case "textDocument/documentSymbol":
		return answer(ctx, r, s.documentSymbol)
	case "hotlens/status":
		return s.status(), nil
	case "hotlens/heat":
		return answer(ctx, r, s.fileHeat)
	case "hotlens/hotspots":
		return answer(ctx, r, s.hotspots)
	case "hotlens/doctor":
		return s.doctor()
	case "hotlens/reload":
		s.reload()
		return nil, nil
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "hotlens does not answer %q", r.Method())
}

func answer[P, R any](ctx context.Context, r *jsonrpc2.Request, handler func(context.Context, *P) (R, error)) (any, error) {
	params := new(P)
	if err := decode(r, params); err != nil {
		return nil, err
	}
	return handler(ctx, params)
}

func notice[P any](r *jsonrpc2.Request, handler func(*P)) (any, error) {
	params := new(P)
	if err := decode(r, params); err != nil {
		return nil, err
	}
	handler(params)
	return nil, nil
}

func decode(r *jsonrpc2.Request, params any) error {
	// Lua and Lisp clients write an empty object as [].
	if raw := r.Params(); len(raw) > 0 && string(raw) != "[]" && string(raw) != "null" {
		if err := protocol.Unmarshal(raw, params); err != nil {
			return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", r.Method(), err)
		}
	}
	return nil
}

// guard keeps a failure to the one message. The library would drop the
// connection on a panic, or on an error from a notification.
func (s *server) guard(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, r *jsonrpc2.Request) (result any, err error) {
		isCall := r.IsCall()
		defer func() {
			if value := recover(); value != nil {
				s.logPanic(value)
				err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v", value)
			}
			rpcError, coded := errors.AsType[*jsonrpc2.Error](err)
			switch {
			case err == nil:
			case !isCall:
				if coded && rpcError.Code == jsonrpc2.InvalidParams {
					s.log.Print(err)
				}
				err = nil
			case !coded:
				err = jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
			}
		}()
		return next(ctx, r)
	}
}
