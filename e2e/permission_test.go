//go:build tools

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestUnreadableFilesAreNamed(t *testing.T) {
	t.Parallel()
	f := newSieveFolder(t)
	must(t, os.Mkdir(f.path("locked"), 0))
	says := func(text string, args ...string) {
		t.Helper()
		// In a user namespace that maps no one, even root is held to the permissions.
		args = append([]string{"--user", workshop.Hotlens(t), "report", "--no-cache"}, args...)
		if out, _ := toolchain.Command(t.Context(), f.root, "unshare", args...).CombinedOutput(); !strings.Contains(string(out), text) {
			t.Errorf("%q: want %q in\n%s", args, text, out)
		}
	}
	says("1,073")
	says("locked/a.fdata: permission denied", "locked/a.fdata")
	says("locked/app: permission denied", "--binary", "locked/app")
	for _, name := range []string{"app", "app.fdata"} {
		must(t, os.Chmod(f.path(name), 0))
		says(name + ": permission denied")
	}
}
