//go:build unix

package indexer_test

import (
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestFileOverwrittenWhileOpen(t *testing.T) {
	addresses := addressesOf(readGolden(t, "gcc"))
	for name, content := range map[string][]byte{"cut": nil, "rewritten": toolchain.ReadFile(t, casesDir+"/gcc-gc/app")} {
		t.Run(name, func(t *testing.T) {
			dir := copyCase(t, "gcc")
			path := filepath.Join(dir, "app")
			b := openApp(t, dir, indexer.Options{})
			_, err := b.Locate(t.Context(), addresses, func(int, int) { toolchain.WriteFile(t, path, content) })
			wantError(t, err, path, "changed while it was being read")
			_, err = b.Declarations(t.Context(), func(string) bool { return true })
			wantError(t, err, path, "changed while it was being read")
			_, err = b.Section(".debug_info")
			wantError(t, err, path, "changed while it was being read")
		})
	}
}
