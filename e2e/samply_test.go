//go:build tools

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestSamplyImportAgreesWithPerf(t *testing.T) {
	t.Parallel()
	dir := toolchain.Copy(t, "examples/orders")
	// In such a binary an address, its offset in the file and its offset in memory all differ.
	toolchain.Run(t, dir, "clang++", "-O2", "-g", "-std=c++17", "-no-pie", "-fuse-ld=lld", "-Wl,--build-id", "orders.cpp", "-o", "app")
	toolchain.Run(t, dir, "perf", "record", "-q", "-N", "-o", "perf.data", "-e", "cpu-clock", "-F", "2000", "--call-graph", "dwarf,16384", "./app", "300000")
	want := ownCostsByPerf(t, filepath.Join(dir, "orders.cpp"))

	toolchain.Run(t, dir, "samply", "import", "--save-only", "perf.data")
	const points = 3
	want.check(t, "CPU time", ownReportIn(t, dir, "--metric", "cpu", "profile.json.gz"), points)
	want.check(t, "samples", ownReportIn(t, dir, "--metric", "samples", "--thread", "app", "profile.json.gz"), points)
}
