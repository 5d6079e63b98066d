package binaries

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCureIsForTheNearestBuildSystem(t *testing.T) {
	root := t.TempDir()
	for _, file := range []string{"Makefile", "crate/Cargo.toml", "crate/native/build/CMakeCache.txt"} {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for binary, want := range map[string]string{
		"app": "with -g", "crate/target/release/app": "debug = true", "crate/native/build/bin/app": "RelWithDebInfo",
	} {
		if got := cureNoDebugInfo(filepath.Join(root, binary)); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q in it", binary, got, want)
		}
	}
}
