//go:build unix

package discover

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/profile"
)

func TestLinksAndSpecialFiles(t *testing.T) {
	base := t.TempDir()
	root := filepath.Join(base, "ws")
	write(t, base, "ws/src/a.c", "execroot/bin/p"+fdata, "outside"+fdata, "ws/closed/x")
	for link, target := range map[string]string{
		"ws/bazel-ws": "../execroot", "ws/bazel-bin": "../execroot/bin", "execroot/src": "../ws/src", "execroot/a.c": "../ws/src/a.c",
		"ws/up": "..", "ws/loop": "loop", "ws/src/self": ".", "ws/dangling": "nothing", "ws/zero": "/dev/zero", "ws/piped": "fifo", "alias": "ws",
	} {
		must(t, os.Symlink(target, filepath.Join(base, link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(root, "fifo"), 0o600))
	must(t, os.Chmod(filepath.Join(root, "closed"), 0))
	defer func() { must(t, os.Chmod(filepath.Join(root, "closed"), 0o700)) }()

	for _, root := range []string{root, filepath.Join(base, "alias")} {
		f := New(t.Context(), root, Options{})
		if got := profilesOf(f); !slices.Equal(got, []string{"bazel-bin/p"}) {
			t.Errorf("profiles: %v", got)
		}
		if got := slices.Collect(f.Module(profile.Module{Path: filepath.Join(root, "fifo")}, "", nil)); got != nil {
			t.Errorf("a FIFO is the binary %v", got)
		}
		for recorded, want := range map[string]string{
			"/ci/a.c": "src/a.c", base + "/alias/src/a.c": "src/a.c", base + "/ws/src/a.c": "src/a.c", "fifo": "missing", "zero": "missing",
		} {
			if got := describe(root, f.Sources([]indexer.File{{Path: recorded}})[0]); got != want {
				t.Errorf("%s is %s, want %s", recorded, got, want)
			}
		}
	}
}

func TestKernelFolders(t *testing.T) {
	for path, want := range map[string]bool{"/proc": true, "/sys/a": true, "/dev/a": true, "/dev/shm/build": false, "/system": false, "/p/sys": false} {
		if isKernels(path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}
