//go:build unix

package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestProgramsAreListedNewestFirst(t *testing.T) {
	t.Parallel()
	root, e := t.TempDir(), connect(t)
	binary := toolchain.ReadFile(t, filepath.Join(toolchain.Root(t), "testdata/sieve/original/app"))
	for age, file := range []struct {
		name string
		mode os.FileMode
	}{
		{"build/new", 0o755}, {"it's $old", 0o755},
		{"libapp.so.1", 0o755}, {"build/CMakeFiles/a.out", 0o755}, {"copy", 0o644},
	} {
		path := filepath.Join(root, file.name)
		built := time.Now().Add(-time.Duration(age) * time.Hour)
		for _, err := range []error{os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, binary, file.mode), os.Chtimes(path, built, built)} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	e.OpenFolder(root, nil)
	var list struct {
		Directory string
		Commands  []string
	}
	e.Call("hotlens/programs", object{"folder": lsptest.URI(root)}, &list)
	equal(t, "the directory", list.Directory, root)
	equal(t, "the commands", strings.Join(list.Commands, "\n"), "./build/new\n"+`'./it'\''s $old'`)
}
