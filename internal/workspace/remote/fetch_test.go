package remote

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestIsURL(t *testing.T) {
	for s, want := range map[string]bool{"http://a": true, "HTTPS://a/b": true, "file:///a": false, "http.fdata": false, "a/http://b": false} {
		if IsURL(s) != want {
			t.Errorf("IsURL(%q) is not %t", s, want)
		}
	}
}

func TestGetFromPprofServer(t *testing.T) {
	base := serve(t, pprof.Index)
	data, err := Get(t.Context(), base+"/debug/pprof/goroutine")
	if err != nil {
		t.Fatal(err)
	}
	if p, err := profile.ParseData(data); err != nil || len(p.Sample) == 0 {
		t.Errorf("not a profile with samples: %v", err)
	}
	_, err = Get(t.Context(), strings.Replace(base, "//", "//me:secret@", 1)+"/debug/pprof/nothing")
	if err == nil || !strings.HasSuffix(err.Error(), "/nothing: the server answered 404 Not Found: Unknown profile") || strings.Contains(err.Error(), "secret") {
		t.Errorf("error %v, want the server's text and no password", err)
	}
	if err := Download(t.Context(), io.Discard, base+"/debug/pprof/nothing", nil); !errors.Is(err, ErrNotFound) {
		t.Errorf("error %v, want %v", err, ErrNotFound)
	}
}

func TestRefusalDoesNotRepeatThePassword(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		http.Error(w, "refused "+password+" in "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	})
	_, err := Get(t.Context(), strings.Replace(base, "//", "//me:secret@", 1))
	if err == nil || !strings.HasSuffix(err.Error(), "refused xxxxx in Basic xxxxx") {
		t.Errorf("error %v, want the server's text without the password", err)
	}
}

func TestLimits(t *testing.T) {
	start := func(w http.ResponseWriter, text string) {
		_, _ = io.WriteString(w, text)
		_ = http.NewResponseController(w).Flush()
	}
	for _, test := range []struct {
		name, want string
		limits     limits
		handler    http.HandlerFunc
	}{
		{"silent", "timed out", limits{9, time.Millisecond, time.Hour}, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{"stalled", "timed out", limits{9, time.Hour, time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
			start(w, "a")
			<-r.Context().Done()
		}},
		{"streamed", "limit of 3 bytes", limits{3, time.Hour, time.Hour}, func(w http.ResponseWriter, _ *http.Request) { start(w, "1234") }},
		{"announced", "limit of 3 bytes", limits{3, time.Hour, time.Hour}, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "4") }},
		{"cut", "unexpected EOF", limits{9, time.Hour, time.Hour}, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "4") }},
		{"busy", "500 Internal Server Error: already in use", limits{9, time.Hour, time.Hour}, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "already\nin use", http.StatusInternalServerError)
		}},
	} {
		if err := test.limits.copy(t.Context(), io.Discard, serve(t, test.handler), nil); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: error %v, want %q", test.name, err, test.want)
		}
	}
}

func TestRecordingTime(t *testing.T) {
	for query, want := range map[string]time.Duration{"": 30 * time.Second, "?seconds=120": 2 * time.Minute, "?seconds=99999999999999": 24 * time.Hour} {
		if got := recordingTime("http://localhost/profile" + query); got != want {
			t.Errorf("%q: %v, want %v", query, got, want)
		}
	}
}
