package lsp

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// A client is what the editor can do.
type client struct {
	markdown         bool
	totalsInHints    bool // it shows hints but no lenses
	symbolTree       bool
	refreshLenses    bool
	refreshHints     bool
	progress         bool
	showDocument     bool
	hasSettings      bool // it answers workspace/configuration
	registerSettings bool // it may tell of changed settings only if asked to
	inlinedLenses    bool // it asked for a lens on each inlined function too
	assemblyLenses   bool // it asked for lenses that open its view of assembly
	showsMessages    bool // it shows the messages in a folder's status, and can take them back
	rootless         bool // it named no folder
}

// newClient reads capabilities leniently: one of the wrong type is merely absent.
func newClient(capabilities []byte) client {
	var tree any
	_ = json.Unmarshal(capabilities, &tree) // leaves nil if there are none
	at := func(path string) any {
		value := tree
		for key := range strings.SplitSeq(path, ".") {
			object, _ := value.(map[string]any)
			value = object[key]
		}
		return value
	}
	formats, _ := at("textDocument.hover.contentFormat").([]any)
	return client{
		markdown:         len(formats) == 0 || slices.Contains(formats, "markdown"),
		totalsInHints:    at("textDocument.inlayHint") != nil && at("textDocument.codeLens") == nil,
		inlinedLenses:    at("experimental.hotlens.inlinedLenses") == true,
		assemblyLenses:   at("experimental.hotlens.assemblyLenses") == true,
		showsMessages:    at("experimental.hotlens.showsMessages") == true,
		symbolTree:       at("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport") == true,
		refreshLenses:    at("workspace.codeLens.refreshSupport") == true,
		refreshHints:     at("workspace.inlayHint.refreshSupport") == true,
		progress:         at("window.workDoneProgress") == true,
		showDocument:     at("window.showDocument.support") == true,
		hasSettings:      at("workspace.configuration") == true,
		registerSettings: at("workspace.didChangeConfiguration.dynamicRegistration") == true,
	}
}

// call asks the client and waits, so a handler must call async first, or the reply is never read.
func (s *server) call(method string, params, result any) error {
	const timeout = time.Minute
	ctx, cancel := context.WithTimeout(s.lifetime, timeout)
	defer cancel()
	_, err := s.conn.Call(ctx, method, params, result)
	return err
}

// unnoticedWait is short enough that a user does not see the delay.
const unnoticedWait = 50 * time.Millisecond

// callIgnoringResult sends a request whose outcome changes nothing. It waits briefly for the
// answer, so that a prompt client gets our messages in order.
func (s *server) callIgnoringResult(method string, params any) {
	s.spawnAndWait(unnoticedWait, func() { _ = s.call(method, params, nil) })
}

func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.lifetime, method, params); err != nil && s.lifetime.Err() == nil {
		s.log.Printf("%s: %v", method, err)
	}
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.notify("window/showMessage", &protocol.ShowMessageParams{Type: kind, Message: "hotlens: " + wording.Label(message)})
}

func withCure(p problem.Problem) string {
	if p.Cure == "" {
		return p.Message
	}
	return strings.TrimSuffix(p.Message, ".") + ". " + p.Cure
}
