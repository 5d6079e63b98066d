//go:build tools

package e2e

import (
	"encoding/json"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// checkInstalled runs an installed hotlens on a copy of the example, outside the checkout.
func checkInstalled(t *testing.T, hotlens string) {
	t.Helper()
	dir := toolchain.Copy(t, "examples/visitors")
	if version := toolchain.Run(t, dir, hotlens, "--version"); !strings.HasPrefix(version, "hotlens ") {
		t.Errorf("--version printed %q", version)
	}
	report := new(truth.Report)
	if err := json.Unmarshal([]byte(toolchain.Run(t, dir, hotlens, "report", "--json", "--no-cache")), report); err != nil {
		t.Fatal(err)
	}
	checkExample(t, dir, report)
}

// This sees only what is committed, and so catches a file that the build needs but git lacks.
func TestInstallFromAClone(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	toolchain.Run(t, "", "git", "clone", "--quiet", "--depth=1", "file://"+toolchain.Root(t), clone)
	t.Setenv("GOBIN", bin)
	// With these settings the build shares its compiled packages with the release's.
	t.Setenv("CGO_ENABLED", "0")
	toolchain.Run(t, clone, "go", "install", "-trimpath", ".")
	checkInstalled(t, filepath.Join(bin, "hotlens"))
}

func TestInstallFromAnArchive(t *testing.T) {
	dist := t.TempDir()
	toolchain.Run(t, toolchain.Root(t), "scripts/release", "--out", dist, "--no-vsix", runtime.GOOS+"/"+runtime.GOARCH)
	archive, ok := strings.CutSuffix(toolchain.Run(t, dist, "shasum", "--check", "SHA256SUMS"), ": OK\n")
	if !ok {
		t.Fatalf("checking the sums: %s", archive)
	}
	toolchain.Run(t, dist, "tar", "-xzf", archive)
	checkInstalled(t, filepath.Join(dist, strings.TrimSuffix(archive, ".tar.gz"), "hotlens"))
}
