package fspath

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestHolds(t *testing.T) {
	for path, want := range map[string]bool{
		"/src/app": true, "/src/app/a.c": true, "/src/app/..data": true,
		"/src": false, "/src/apple/a.c": false, "/src/app/../lib": false, "a.c": false,
	} {
		if got := Holds("/src/app", path); got != want {
			t.Errorf("Holds(/src/app, %s) = %v, want %v", path, got, want)
		}
	}
}

func TestAncestors(t *testing.T) {
	want := []string{filepath.FromSlash("/src/app"), filepath.FromSlash("/src"), filepath.FromSlash("/")}
	if got := Ancestors(want[0]); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommonSuffix(t *testing.T) {
	for path, want := range map[string]int{"/old/lib/a.c": 2, "lib/a.c": 2, "/new/glib/a.c": 1, "/new/lib/b.c": 0} {
		if got := CommonSuffix("/new/lib/a.c", path); got != want {
			t.Errorf("CommonSuffix(/new/lib/a.c, %s) = %d, want %d", path, got, want)
		}
	}
}
