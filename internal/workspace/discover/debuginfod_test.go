package discover

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/workspace/cache"
)

// refusingServer answers 503 for the ID aaaa and 404 for the rest. It returns the requests since it was last asked.
func refusingServer(t *testing.T) (options Options, asked func() []string) {
	var mu sync.Mutex
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		id := strings.Split(r.URL.Path, "/")[2]
		requests = append(requests, id+r.Header.Get("X-Token"))
		if id == "aaaa" {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv(headersFile, "")
	return Options{Debuginfod: []string{server.URL}, CacheDir: t.TempDir()}, func() (since []string) {
		mu.Lock()
		defer mu.Unlock()
		since, requests = requests, nil
		return since
	}
}

func TestDebuginfodRemembersMissesAndNotFailures(t *testing.T) {
	options, asked := refusingServer(t)
	load := func(want ...string) {
		t.Helper()
		f := New(t.Context(), t.TempDir(), options)
		f.download("aaaa", "executable")
		f.download("bbbb", "executable")
		if got := asked(); !slices.Equal(got, want) || len(f.Warnings()) != 1 {
			t.Errorf("asked for %v, want %v; warnings %v", got, want, f.Warnings())
		}
	}
	load("aaaa", "bbbb")
	load("aaaa")
	longAgo, _ := time.Now().Add(-11 * time.Minute).MarshalBinary()
	cache.Open(options.CacheDir).Put(missKind, fmt.Sprint(options.Debuginfod[0]+"/buildid/bbbb/executable", http.Header{}), longAgo)
	load("aaaa", "bbbb")
}

func TestDebuginfodGetsTheUsersHeaders(t *testing.T) {
	options, asked := refusingServer(t)
	path := filepath.Join(t.TempDir(), "headers")
	must(t, os.WriteFile(path, []byte("\uFEFFx-token:  a:b \r\n\r\n# a note\r\nsecret\r\n"), 0o600))
	t.Setenv(headersFile, path)
	f := New(t.Context(), t.TempDir(), options)
	f.download("bbbb", "debuginfo")
	if got := asked(); !slices.Equal(got, []string{"bbbba:b"}) {
		t.Errorf("asked for %q", got)
	}
	if w := f.Warnings(); len(w) != 1 || w[0].Message != path+":4: want NAME: VALUE" {
		t.Errorf("warnings %v", w)
	}
}
