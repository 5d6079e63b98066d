package lsp

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

type phase int

const (
	created phase = iota
	initialized
	running
	shutDown
)

// handle refuses the messages that LSP does not allow in the current phase, and routes the others.
func (s *server) handle(ctx context.Context, r *jsonrpc2.Request) (any, error) {
	switch method := r.Method(); {
	case method == "exit" && s.phase == shutDown:
		s.stop(io.EOF)
		return nil, nil
	case method == "exit":
		s.stop(errors.New("the editor sent exit without shutdown"))
		return nil, nil
	case method == "initialize" && s.phase == created:
		return request(s.initialize)(ctx, r)
	case s.phase == created:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize must come first")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case method == "initialize":
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case method == "shutdown":
		s.phase = shutDown
		jsonrpc2.Async(ctx)
		s.closeFolders()
		return nil, nil
	case s.phase == initialized:
		// Any message shows that the client has the answer to initialize, so the server may now send its own.
		s.phase = running
		s.registerForSettings()
		s.configure()
	}
	if handler := s.handlers[r.Method()]; handler != nil && r.IsCall() {
		return s.answer(ctx, r, handler)
	} else if handler != nil {
		return handler(context.WithValue(s.lifetime, libraryKey{}, ctx), r)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "hotlens does not answer %q", r.Method())
}

type initializeParams struct {
	ProcessID             int                        `json:"processId"`
	RootPath              string                     `json:"rootPath"`
	RootURI               string                     `json:"rootUri"`
	WorkspaceFolders      []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Capabilities          protocol.LSPAny            `json:"capabilities"`
	InitializationOptions protocol.LSPAny            `json:"initializationOptions"`
}

func (s *server) initialize(_ context.Context, p *initializeParams) (*protocol.InitializeResult, error) {
	s.phase, s.client = initialized, newClient(p.Capabilities)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings.initial = readSection(p.InitializationOptions)
	s.restoreSelections(p.InitializationOptions)
	for _, f := range p.WorkspaceFolders {
		s.addFolder(pathOf(f.URI))
	}
	if root, err := uri.ParseStrict(p.RootURI); err == nil && len(s.folders) == 0 {
		s.addFolder(pathOf(root))
	}
	if len(s.folders) == 0 {
		s.addFolder(p.RootPath)
	}
	s.client.rootless = len(s.folders) == 0
	if dir, err := os.Getwd(); err == nil && s.client.rootless && len(s.settings.initial.Profiles) > 0 {
		s.addFolder(dir)
		s.client.rootless = false
	}
	s.exitWith(p.ProcessID)

	methods := slices.DeleteFunc(slices.Sorted(maps.Keys(s.handlers)), func(m string) bool { return !strings.HasPrefix(m, "hotlens/") })
	experimental, err := protocol.Marshal(map[string]any{"hotlens": map[string]any{"methods": methods}})
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "hotlens", Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
			},
			HoverProvider:          protocol.Boolean(true),
			CodeLensProvider:       &protocol.CodeLensOptions{},
			InlayHintProvider:      protocol.Boolean(true),
			DefinitionProvider:     protocol.Boolean(true), // in profiles only
			DocumentSymbolProvider: protocol.Boolean(true), // in profiles only
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{showHottestLine, selectCommand}},
			CallHierarchyProvider:  protocol.Boolean(true),
			CodeActionProvider:     protocol.Boolean(s.client.totalsInHints), // elsewhere they would put a light bulb on every line
			Experimental:           experimental,
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported:           new(true),
				ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}, err
}

// exitWith ends the server when a process ends, since another child of the editor
// may keep our input open. A process that we cannot see, as from a container, is ignored.
func (s *server) exitWith(pid int) {
	if pid <= 0 {
		return
	}
	editor, err := os.FindProcess(pid)
	if err != nil || hasExited(editor) {
		return
	}
	s.spawn(func() {
		defer s.stop(io.EOF)
		if runtime.GOOS == "windows" { // only there can any process be waited for
			if _, err := editor.Wait(); err == nil {
				return
			}
		}
		for !hasExited(editor) {
			select {
			case <-s.lifetime.Done():
				return
			case <-time.After(2 * time.Second):
			}
		}
	})
}

func hasExited(p *os.Process) bool { return errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone) }
