// Package lsp is the language server. It shows a workspace's counts on the lines
// of the text that the editor has open, beside the language's own server.
//
// It knows nothing of profile formats or binaries, and words no counts itself.
// The methods that it adds to LSP are described in docs/protocol.md.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// Options configure a server. The zero value is valid.
type Options struct {
	Version  string    // reported to the client
	CacheDir string    // "" for no cache
	Log      io.Writer // for faults that cannot be told to the client; may be nil
}

// Serve speaks LSP on rw until the client exits or goes away, or ctx ends, and
// then closes rw. It returns an error if the stream was not LSP, or if the
// client exited without asking for a shutdown.
func Serve(ctx context.Context, rw io.ReadWriteCloser, o Options) error {
	lifetime, stop := context.WithCancelCause(ctx)
	s := &server{
		options:    o,
		log:        log.New(cmp.Or(o.Log, io.Discard), "hotlens: ", 0),
		lifetime:   lifetime,
		stop:       stop,
		documents:  map[string]*document{},
		selections: map[string]selection{},
		worked:     make(chan struct{}, 1),
	}
	s.handlers = s.routes()
	s.spawn(s.releaseMemoryAtRest)
	s.conn = jsonrpc2.NewConn(newStream(rw, stop), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(lifetime, s.guard(s.handle))
	<-lifetime.Done()

	_ = rw.Close() // only to unblock the goroutines that are reading or writing
	s.closeFolders()
	if err := context.Cause(lifetime); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// A server's handlers run one at a time, in the order of the messages. Those
// that may be slow first take a sessionState, and then call async to let later messages pass.
//
// A request's context ends if the client cancels it. It also ends when the handler returns.
type server struct {
	options  Options
	log      *log.Logger
	conn     jsonrpc2.Conn
	handlers map[string]jsonrpc2.Handler // by method
	lifetime context.Context
	stop     context.CancelCauseFunc // io.EOF is the cause of a clean end

	phase  phase  // for the handlers alone
	client client // set once, by initialize

	mu         sync.Mutex // never held while talking to the client
	folders    []*folder
	documents  map[string]*document // the open ones, by path
	settings   editorSettings
	selections map[string]selection // by root; one outlives its folder, which may be opened again

	edits        atomic.Int64 // counts changes to documents, so that only the last before a pause is acted on
	sentWarnings atomic.Value // those of the last status that was sent, as a string

	worked        chan struct{} // see noteWork
	pending       pendingCalls
	diagnostics   diagnostics
	onDemandLoads onDemandLoads
}

// spawn runs work in the background, where a panic must not end the server.
func (s *server) spawn(work func()) {
	go func() {
		defer func() { s.logPanic(recover()) }()
		work()
	}()
}

// spawnAndWait returns when work is done, or after limit while it goes on.
func (s *server) spawnAndWait(limit time.Duration, work func()) {
	done := make(chan struct{})
	s.spawn(func() {
		defer close(done)
		work()
	})
	select {
	case <-done:
	case <-time.After(limit):
	}
}

func (s *server) logPanic(value any) {
	if value != nil {
		s.log.Printf("internal error: %v\n%s", value, debug.Stack())
	}
}
