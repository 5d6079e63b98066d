package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// routes returns the handlers of the messages that may come between initialize and shutdown.
func (s *server) routes() map[string]jsonrpc2.Handler {
	return map[string]jsonrpc2.Handler{
		"$/cancelRequest":                     notification(s.cancelRequest),
		"workspace/didChangeConfiguration":    notification(s.didChangeConfiguration),
		"workspace/didChangeWorkspaceFolders": notification(s.didChangeWorkspaceFolders),
		"workspace/executeCommand":            request(s.executeCommand),
		"textDocument/didOpen":                notification(s.didOpen),
		"textDocument/didChange":              notification(s.didChange),
		"textDocument/didClose":               notification(s.didClose),
		"textDocument/hover":                  request(s.hover),
		"textDocument/codeLens":               request(s.codeLens),
		"textDocument/inlayHint":              request(s.inlayHint),
		"textDocument/definition":             request(s.definition),
		"textDocument/documentSymbol":         request(s.documentSymbol),
		"textDocument/codeAction":             request(s.codeAction),
		"textDocument/prepareCallHierarchy":   request(s.prepareCallHierarchy),
		"callHierarchy/incomingCalls":         request(s.incomingCalls),
		"callHierarchy/outgoingCalls":         request(s.outgoingCalls),
		"hotlens/options":                     request(s.listOptions),
		"hotlens/queryOptions":                request(s.listQueryOptions),
		"hotlens/programs":                    request(s.listPrograms),
		"hotlens/heat":                        request(s.fileHeat),
		"hotlens/hotspots":                    request(s.hotspots),
		"hotlens/flameGraph":                  request(s.flameGraph),
		"hotlens/assembly":                    request(s.listAssembly),
		"hotlens/locate":                      request(s.locate),
		"hotlens/select":                      request(s.choose),
		"hotlens/status":                      aside(func() (any, error) { return s.status(), nil }),
		"hotlens/doctor":                      aside(func() (any, error) { return s.doctor() }),
		"hotlens/reload":                      func(context.Context, *jsonrpc2.Request) (any, error) { s.reload(); return nil, nil },
	}
}

func request[P, R any](handler func(context.Context, *P) (R, error)) jsonrpc2.Handler {
	return func(ctx context.Context, r *jsonrpc2.Request) (any, error) {
		params := new(P)
		if err := decode(r.Params(), params); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", r.Method(), err)
		}
		return handler(ctx, params)
	}
}

// aside answers a request that has no parameters and goes through all the counts, and lets later messages pass meanwhile.
func aside(handler func() (any, error)) jsonrpc2.Handler {
	return func(ctx context.Context, _ *jsonrpc2.Request) (any, error) {
		async(ctx)
		return handler()
	}
}

func notification[P any](handler func(*P)) jsonrpc2.Handler {
	return request(func(_ context.Context, params *P) (any, error) {
		handler(params)
		return nil, nil
	})
}

// decode leaves object as it is if raw is empty. Lua and Lisp clients write an empty object as [] or null.
func decode(raw []byte, object any) error {
	if len(raw) == 0 || string(raw) == "[]" || string(raw) == "null" {
		return nil
	}
	return protocol.Unmarshal(raw, object)
}

// guard makes a failure affect only the message that caused it. The library would drop the
// connection on a panic, or on an error from a notification.
func (s *server) guard(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, r *jsonrpc2.Request) (result any, err error) {
		isCall := r.IsCall()
		defer s.noteWork()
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
