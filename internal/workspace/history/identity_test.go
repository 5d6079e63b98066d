package history

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestIdentityOfABinaryWithASectionPastItsEnd(t *testing.T) {
	const tableAt, headerSize, offsetAt = 0x28, 64, 0x18
	whole := toolchain.ReadFile(t, "../../../examples/visitors/visitors")
	first := binary.LittleEndian.Uint64(whole[tableAt:]) + headerSize
	path := filepath.Join(t.TempDir(), "app")
	toolchain.WriteFile(t, path, whole)
	intact, err := identify(indexer.Info{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	for _, offset := range []uint64{1 << 40, 1<<63 - 1, 1<<63 + 5, 1<<64 - 1} {
		damaged := slices.Clone(whole)
		binary.LittleEndian.PutUint64(damaged[first+offsetAt:], offset)
		toolchain.WriteFile(t, path, damaged)
		if got, err := identify(indexer.Info{Path: path}); err != nil || got == intact {
			t.Errorf("a section at %#x: got %q, %v; want an identity other than the intact file's", offset, got, err)
		}
	}
}
