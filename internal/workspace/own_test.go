package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

func TestTheUsersCode(t *testing.T) {
	project := filepath.Join(t.TempDir(), "vendor", "project") // only folders below the root count
	if err := os.MkdirAll(filepath.Join(project, "build"), 0o700); err != nil {
		t.Fatal(err)
	}
	toolchain.WriteFile(t, filepath.Join(project, "CMakeLists.txt"), "")
	toolchain.WriteFile(t, filepath.Join(project, "build", "CMakeCache.txt"), "")
	want := map[string]bool{
		"src/main.cc": true, "src/vendors.cc": true, "build/generated.cc": true, "third_party/ours/a.cc": true, "../sibling/a.cc": true,
		"third_party/zlib/a.c": false, "build/_deps/fmt-src/a.cc": false, ".cargo/registry/a.rs": false, "tools/include/c++/12/vector": false,
		"src/sqlite3.c": false, "../other/a.cc": false,
	}
	for _, from := range []string{".", "build"} {
		root := filepath.Join(project, from)
		up, _ := filepath.Rel(root, project)
		var sources []symbolized.Source
		for name := range want {
			path := filepath.Join(project, name)
			sources = append(sources, symbolized.Source{Recorded: &indexer.File{Path: path}, Path: path})
		}
		markOwn(sources, root, config.Settings{
			Own:       []string{up + "/third_party/ours", filepath.Join(project, "..", "sibling")},
			Libraries: []string{up + "/third_party", up + "/**/sqlite3.c"},
		})
		for _, s := range sources {
			if name, _ := filepath.Rel(project, s.Path); s.Own != want[filepath.ToSlash(name)] {
				t.Errorf("from %s, %s is own: %t", from, name, s.Own)
			}
		}
	}
}
