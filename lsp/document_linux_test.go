package lsp_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPathsWithOddBytes(t *testing.T) {
	e, p := open(t)
	for _, name := range []string{"caf\xe9", "caf%E9", "\xe9 é\xe8"} {
		alias := filepath.Join(t.TempDir(), name)
		if err := os.Symlink(p.root, alias); err != nil {
			t.Fatal(err)
		}
		sieve := filepath.Join(alias, "src", "sieve.c")
		e.Open(sieve)
		equal(t, "the hint in "+name, e.Hints(sieve)[7], "1.4K")
	}
}
