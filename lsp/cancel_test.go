package lsp_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const requestCancelled = -32800

func TestCancelledRequestStopsWaiting(t *testing.T) {
	t.Parallel()
	asked, answer := make(chan struct{}), make(chan struct{})
	noteAsked := sync.OnceFunc(func() { close(asked) })
	debuginfod := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		noteAsked()
		<-answer
		http.NotFound(w, r)
	}))
	defer debuginfod.Close()
	letAnswer := sync.OnceFunc(func() { close(answer) })
	defer letAnswer()

	p := newProject(t)
	conn, _ := serveWithCache(t, t.TempDir()) // downloads need one
	e := lsptest.New(t, conn, conn)
	other := filepath.Join(p.root, "other.preagg")
	toolchain.WriteFile(t, other, "S "+strings.Repeat("ab", 20)+":1000 5\n") // of a binary that has to be fetched
	e.OpenFolder(p.root, object{"profiles": []string{"branch.fdata"}, "debuginfod": []string{debuginfod.URL}})
	e.Open(other)
	const method = "textDocument/definition"
	cancelled, kept := e.Send(method, lsptest.At(other, 1, 44)), e.Send(method, lsptest.At(other, 1, 44))
	select {
	case <-asked:
	case <-time.After(time.Minute):
		t.Fatal("the binary was not asked for")
	}
	e.Notify("$/cancelRequest", object{"id": cancelled})
	if r := e.Response(method, cancelled); r.Error == nil || r.Error.Code != requestCancelled {
		t.Errorf("the cancelled request got %+v", r)
	}
	letAnswer()
	if r := e.Response(method, kept); r.Error != nil {
		t.Errorf("the other request got %+v", r.Error)
	}
}

func TestEachCancelledRequestGetsOneAnswer(t *testing.T) {
	t.Parallel()
	root, e := toolchain.Copy(t, "testdata/stacks/jobs"), connect(t)
	e.OpenFolder(root, using("cpu.pprof"))
	params := lsptest.At(filepath.Join(root, "main.go"), 1, 0)
	params["folder"] = lsptest.URI(root)
	for _, method := range []string{"hotlens/flameGraph", "hotlens/hotspots", "textDocument/hover", "textDocument/codeLens"} {
		whole := string(e.Try(method, params).Result)
		var ids []int
		for range 50 {
			id := e.Send(method, params)
			e.Notify("$/cancelRequest", object{"id": id})
			ids = append(ids, id)
		}
		for _, id := range ids {
			if r := e.Response(method, id); r.Error == nil && string(r.Result) != whole || r.Error != nil && r.Error.Code != requestCancelled {
				t.Fatalf("%s: want the whole answer or none, got %s, %+v", method, r.Result, r.Error)
			}
		}
	}
}

func TestCancelledRequestHangsUpOnAProfileServer(t *testing.T) {
	t.Parallel()
	asked, hungUp := make(chan struct{}), make(chan struct{})
	parca := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(hungUp)
	}))
	defer parca.Close()

	e := connect(t)
	e.OpenFolder(t.TempDir(), nil)
	const method = "hotlens/queryOptions"
	id := e.Send(method, object{"query": "parca+" + parca.URL, "key": "service"})
	<-asked
	e.Notify("$/cancelRequest", object{"id": id})
	select {
	case <-hungUp:
	case <-time.After(20 * time.Second): // the server gives up by itself after 30
		t.Error("the profile server is still being waited for")
	}
	if r := e.Response(method, id); r.Error == nil || r.Error.Code != requestCancelled {
		t.Errorf("the cancelled request got %+v", r)
	}
}
