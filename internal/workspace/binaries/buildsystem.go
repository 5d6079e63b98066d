package binaries

import (
	"os"
	"path/filepath"

	"github.com/hotlens/hotlens/internal/base/fspath"
)

// cureNoDebugInfo says how to get debug info from the build system that made a binary.
// That is the one whose file is in the nearest folder above it.
func cureNoDebugInfo(binary string) string {
	const otherwise = ", or put its debug file beside it."
	systems := []struct{ file, cure string }{
		{"CMakeCache.txt", "Configure with -DCMAKE_BUILD_TYPE=RelWithDebInfo and build again"},
		{"meson-info", "Run `meson configure -Ddebug=true` and build again"},
		{"Cargo.toml", "Set debug = true under [profile.release] in Cargo.toml, turn strip off and build again"},
		{".rustc_info.json", "Set debug = true under [profile.release] in Cargo.toml, turn strip off and build again"},
		{"MODULE.bazel", "Build it with --copt=-g --strip=never"},
		{"bazel-out", "Build it with --copt=-g --strip=never"},
		{"go.mod", "Build it without -s and -w in -ldflags"},
		{"Makefile", "Build it with -g"},
	}
	for _, dir := range fspath.Ancestors(binary) {
		for _, system := range systems {
			if _, err := os.Lstat(filepath.Join(dir, system.file)); err == nil {
				return system.cure + otherwise
			}
		}
	}
	return "Build it with -g" + otherwise
}
