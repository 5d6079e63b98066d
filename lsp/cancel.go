package lsp

import (
	"context"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// pendingCalls holds the client's requests that are being answered.
type pendingCalls struct {
	mu      sync.Mutex
	cancels map[jsonrpc2.ID]context.CancelFunc
}

// libraryKey is the key of the library's own context in that of a request. The library recycles its context once the handler
// returns, so nothing may be derived from it: net/http, for one, still asks a context for values after it has been cancelled.
type libraryKey struct{}

// async lets later messages pass while the handler of a request goes on. Only that handler may call it, and only once.
func async(ctx context.Context) {
	if library, ok := ctx.Value(libraryKey{}).(context.Context); ok {
		jsonrpc2.Async(library)
	}
}

// answer runs the handler of a request. One that is cancelled may return early with any result, which is not sent.
func (s *server) answer(library context.Context, r *jsonrpc2.Request, handler jsonrpc2.Handler) (any, error) {
	ctx, cancel := context.WithCancel(s.lifetime)
	defer cancel()
	id := r.ID()
	s.pending.add(id, cancel)
	defer s.pending.remove(id)
	result, err := handler(context.WithValue(ctx, libraryKey{}, library), r)
	if ctx.Err() != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestCancelled), "the request was cancelled")
	}
	return result, err
}

type cancelParams struct {
	ID any `json:"id"`
}

// cancelRequest ignores an ID that is unknown, since its answer may be on the way.
func (s *server) cancelRequest(p *cancelParams) {
	switch id := p.ID.(type) {
	case float64:
		s.pending.cancel(jsonrpc2.NewNumberID(int64(id)))
	case string:
		s.pending.cancel(jsonrpc2.NewStringID(id))
	}
}

func (c *pendingCalls) add(id jsonrpc2.ID, cancel context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancels == nil {
		c.cancels = map[jsonrpc2.ID]context.CancelFunc{}
	}
	c.cancels[id] = cancel
}

func (c *pendingCalls) remove(id jsonrpc2.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.cancels, id)
}

func (c *pendingCalls) cancel(id jsonrpc2.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.cancels[id]; cancel != nil {
		cancel()
	}
}

func (c *pendingCalls) any() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.cancels) > 0
}
