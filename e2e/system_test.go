//go:build tools

package e2e

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestServerPollsWithoutFileEvents(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"max_inotify_watches", "max_inotify_instances"} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			// Each user namespace has limits of its own.
			f := newSieveFolder(t)
			e := startServer(t, "unshare", "--map-root-user", "sh", "-c", `echo 0 >/proc/sys/user/`+limit+` && exec "$@"`, "sh")
			status := e.OpenFolder(f.root, nil)
			if !slices.ContainsFunc(status.Warnings, func(w lsptest.Problem) bool { return w.Code == "watch-limit" }) {
				t.Errorf("the warnings are %+v", status.Warnings)
			}
			toolchain.WriteFile(t, f.path("app.fdata"), f.fixture("original/second-branch.fdata"))
			f.awaitTruth(e, "second")
			must(t, os.MkdirAll(f.path("new/folder"), 0o700))
			f.put("new/folder/run", f.fixture("original/branch.fdata"))
			f.awaitTruth(e, "first")
		})
	}
}

func TestServerEndsDuringALoad(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(editor, e served) error{
		"input ends":   func(_, e served) error { return e.stdin.Close() },
		"process ends": func(editor, _ served) error { return errors.Join(editor.stdin.Close(), editor.cmd.Wait()) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			asked := make(chan struct{})
			endless := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				close(asked)
				<-r.Context().Done()
			}))
			defer endless.Close()
			editor, e := startServer(t), startServer(t)
			e.Initialize(lsptest.Object{
				"processId": editor.cmd.Process.Pid, "rootUri": lsptest.URI(t.TempDir()),
				"initializationOptions": lsptest.Object{"profiles": []string{endless.URL}},
			})
			<-asked
			must(t, leave(editor, e))
			must(t, e.cmd.Wait())
			if loads := e.Received("hotlens/didReload"); len(loads) > 0 {
				t.Errorf("it waited for the load: %s", loads[0].Params)
			}
		})
	}
}
