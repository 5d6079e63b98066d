package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Root returns the folder of the module that holds the working directory.
func Root(t testing.TB) string {
	t.Helper()
	return filepath.Dir(strings.TrimSpace(Run(t, "", "go", "env", "GOMOD")))
}

// Copy returns a temporary copy of a folder of the module, such as "testdata/sieve/original".
func Copy(t testing.TB, folder string) string {
	t.Helper()
	// hotlens prints real paths, and on macOS the temporary folder is behind a link.
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(Root(t), folder))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// ReadFile returns the content of a file. It ends the test if it cannot.
func ReadFile(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// WriteFile replaces the content of a file. It ends the test if it cannot.
func WriteFile[C string | []byte](t testing.TB, path string, content C) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
