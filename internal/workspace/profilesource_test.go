package workspace

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hotlens/hotlens/internal/workspace/config"
)

func TestURLIsFetchedOnlyWhenTheUserAsks(t *testing.T) {
	f := newFolder(t, "app")
	content := f.read("original", "branch.fdata")
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if _, password, _ := r.BasicAuth(); password == "secret" {
			_, _ = w.Write(content)
		}
	}))
	defer server.Close()
	f.Settings.Profiles = []string{strings.Replace(server.URL, "://", "://ann:secret@", 1) + "/profile"}

	r := newLiveRig(t)
	r.Live = Watch(t.Context(), f.Request, r)
	defer r.Close()
	expect := func(after string, want int32, done func(*Snapshot) bool) {
		t.Helper()
		s := receive(t, r.loaded)
		for !done(s) {
			s = receive(t, r.loaded)
		}
		f.showsCurrent(s, "first")
		if got := requests.Load(); got != want {
			t.Errorf("after %s there have been %d requests, want %d", after, got, want)
		}
		if shown := fmt.Sprint(s.Profiles, s.Indexed, s.Warnings, s.Heat.Functions[0].Record); strings.Contains(shown, "secret") {
			t.Errorf("the password is in %s", shown)
		}
	}
	expect("the start", 1, func(*Snapshot) bool { return true })
	f.Settings.Binaries = []string{"app"}
	r.Configure(f.Settings)
	expect("a change of settings", 1, func(s *Snapshot) bool { return len(s.Settings.Binaries) > 0 })
	f.write(config.FileName, []byte("inlayHints = false\n"))
	expect("a change on disk", 1, func(s *Snapshot) bool { return s.Settings.InlayHints != nil })
	r.Reload()
	expect("a reload", 2, func(*Snapshot) bool { return requests.Load() > 1 })
}
