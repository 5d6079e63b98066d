package lsp_test

import (
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/lsp"
)

type object = lsptest.Object

// serve starts a server. wait returns its outcome once it has ended.
func serve(t *testing.T) (conn net.Conn, wait func() error) { return serveWithCache(t, "") }

func serveWithCache(t *testing.T, cacheDir string) (conn net.Conn, wait func() error) {
	ours, theirs := net.Pipe()
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = lsp.Serve(t.Context(), theirs, lsp.Options{Log: faults{t}, CacheDir: cacheDir})
	}()
	t.Cleanup(func() { <-done })
	return ours, func() error { <-done; return err }
}

// faults fails a test in which the server recovers from a panic.
type faults struct{ t *testing.T }

func (f faults) Write(message []byte) (int, error) {
	if strings.Contains(string(message), "internal error") {
		f.t.Errorf("%s", message)
	}
	return len(message), nil
}

func connect(t *testing.T) *lsptest.Editor {
	conn, _ := serve(t)
	return lsptest.New(t, conn, conn)
}

// A project is a copy of testdata/sieve/original, which its README describes.
type project struct{ root, main, sieve, digits string }

func newProject(t *testing.T) project {
	root := toolchain.Copy(t, "testdata/sieve/original")
	src := filepath.Join(root, "src")
	return project{root, filepath.Join(src, "main.c"), filepath.Join(src, "sieve.c"), filepath.Join(src, "digits.h")}
}

func using(profile string) object { return object{"profiles": []string{profile}} }

// open starts an editor on a project, with its branch profile loaded.
func open(t *testing.T) (*lsptest.Editor, project) {
	t.Parallel()
	p := newProject(t)
	e := connect(t)
	if f := e.OpenFolder(p.root, using("branch.fdata")); f.State != "ready" {
		t.Fatalf("the first load: %+v", f)
	}
	return e, p
}

func read(t *testing.T, path string) string {
	t.Helper()
	return string(toolchain.ReadFile(t, path))
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func TestLifecycle(t *testing.T) {
	conn, wait := serve(t)
	e := lsptest.New(t, conn, conn)
	refused := func(method string, params any, code int) {
		t.Helper()
		if r := e.Try(method, params); r.Error == nil || r.Error.Code != code {
			t.Errorf("%s: want error %d, got %+v", method, code, r)
		}
	}
	refused("hotlens/status", nil, -32002)

	var result struct{ Capabilities object }
	e.Call("initialize", object{"processId": nil, "rootUri": nil, "workspaceFolders": nil, "capabilities": []any{}}, &result)
	for capability := range result.Capabilities {
		ours := "textDocumentSync hoverProvider codeLensProvider inlayHintProvider definitionProvider documentSymbolProvider executeCommandProvider workspace experimental callHierarchyProvider codeActionProvider"
		contains(t, ours, capability)
	}
	contains(t, fmt.Sprint(result.Capabilities["experimental"]), "hotlens/heat", "hotlens/select")
	e.Notify("initialized", nil)
	refused("initialize", object{}, -32600)
	refused("textDocument/completion", object{}, -32601)
	refused("textDocument/hover", object{"position": "here"}, -32602)
	refused("workspace/executeCommand", object{"command": "hotlens.showHottestLine", "arguments": []any{"https://example.com", 1}}, -32602)

	e.Notify("$/unknown", nil)
	e.Notify("$/cancelRequest", object{"id": nil})
	e.Notify("textDocument/didOpen", object{"textDocument": 7})
	e.SendBody(`{"jsonrpc": "2.0", "method": `)
	e.Change("/never/opened.c", object{"text": "x"})
	equal(t, "a hover without a folder", e.Hover("/never/opened.c", 1, 0), "")
	equal(t, "the status without a folder", string(e.Try("hotlens/status", nil).Result), `{"folders":[]}`)
	equal(t, "hotspots without a folder", string(e.Try("hotlens/hotspots", nil).Result), `{"functions":[],"lines":[],"cold":[]}`)

	equal(t, "shutdown", string(e.Try("shutdown", nil).Result), "null")
	refused("hotlens/status", nil, -32600)
	e.Notify("exit", nil)
	equal(t, "the outcome", wait(), nil)
}

func TestEnds(t *testing.T) {
	for input, want := range map[string]string{
		"":                                       "",
		"Content-Length: 50\r\n\r\n{":            "",
		"Content-Length: 99999999999\r\n\r\n":    "the limit is",
		"Content-Length: -1\r\n\r\n":             "the limit is",
		"help\n":                                 "not LSP",
		strings.Repeat("x", 5000):                "not LSP",
		strings.Repeat("Accept: anything\n", 50): "no Content-Length",
		"Content-Length: 33\r\n\r\n" + `{"jsonrpc":"2.0","method":"exit"}`: "without shutdown",
	} {
		conn, wait := serve(t)
		_, _ = io.WriteString(conn, input) // the server may stop reading early
		if want == "" {
			conn.Close()
		}
		if err := wait(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", input, err, want)
		}
	}
}
