package discover

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// libraryAnchor reports whether recorded lies where toolchains and package managers
// keep their files. The anchor is how many of its last path elements identify it. A workspace
// file matches only if it shares all of those, as in a sysroot or a checkout of the library.
func libraryAnchor(recorded string, goroots []string) (anchor int, ok bool) {
	for _, goroot := range goroots {
		if rest, ok := cutFolder(recorded, goroot); ok {
			return len(fspath.Elements(rest)), true
		}
	}
	rooted := "/" + recorded
	for _, library := range []struct {
		marker string
		skip   int // elements from the marker on that say nothing about the file
	}{
		{"/usr/include/", 0}, {"/usr/local/include/", 0}, {"/usr/lib/", 0}, {"/usr/lib64/", 0}, {"/usr/local/lib/", 0},
		{"/include/c++/", 0}, {"/lib/gcc/", 0}, {"/lib/clang/", 0}, {"/sysroot/", 0}, {"/sysdeps/", 0},
		{".sdk/", 1}, {"//Library/Frameworks/", 0}, {"//opt/homebrew/", 0}, {"//usr/local/Cellar/", 0}, {"//usr/local/opt/", 0}, {"//opt/local/", 0},
		{"//nix/store/", 0}, {"//opt/rh/", 0}, {"/.conan2/", 0}, {"/vcpkg_installed/", 0},
		{"//rustc/", 3}, {"/rustlib/src/rust/library/", 4}, {"//rust/deps/", 2}, {"/registry/src/index.", 3}, {"/registry/src/github.com-", 3},
		{"/git/checkouts/", 2}, {"/pkg/mod/", 2},
	} {
		if i := strings.Index(rooted, library.marker); i >= 0 {
			return max(len(fspath.Elements(rooted[i:]))-library.skip, 2), true
		}
	}
	if _, _, _, ok := splitModulePath(recorded); ok {
		return len(fspath.Elements(recorded)), true
	}
	return 0, false
}

// toolchainOf names the compiler's library that a recorded file is part of, or returns "".
func toolchainOf(recorded string, goroots []string) string {
	holds := func(markers ...string) bool {
		return slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains("/"+recorded, marker) })
	}
	switch {
	case slices.ContainsFunc(goroots, func(goroot string) bool { return strings.HasPrefix(recorded, goroot+"/") }):
		return "Go's standard library"
	case holds("//rustc/", "//rust/deps/", "/rustlib/src/rust/library/"):
		return "Rust's standard library"
	case holds("/include/c++/", "/lib/gcc/", "/lib/clang/", "/usr/include/", ".sdk/System/"):
		return "the compiler's and the system's headers"
	}
	return ""
}

// rustSource finds a file of Rust's standard library, or of a crate, that was recorded on another machine.
func rustSource(recorded string) (string, bool) {
	if _, rest, ok := strings.Cut(recorded, "/registry/src/"); ok {
		return firstFile(filepath.Join(userDir("CARGO_HOME", ".cargo"), "registry", "src", rest))
	}
	rest, ok := strings.CutPrefix(recorded, "/rustc/")
	if !ok {
		return "", false
	}
	commit, rest, _ := strings.Cut(rest, "/")
	dir := filepath.Join(userDir("RUSTUP_HOME", ".rustup"), "toolchains")
	toolchains, _ := os.ReadDir(dir)
	for _, toolchain := range toolchains {
		lib := filepath.Join(dir, toolchain.Name(), "lib", "rustlib")
		if path := filepath.Join(lib, "src", "rust", rest); isFile(path) && isRustCommit(lib, commit) {
			return path, true
		}
	}
	return "", false
}

// isRustCommit keeps the sources of one compiler from standing in for another's.
func isRustCommit(rustlib, commit string) bool {
	manifest, err := regular.ReadFile(filepath.Join(rustlib, "multirust-channel-manifest.toml"), linemap.MaxSize)
	const abbreviated = 9 // as in "1.85.0 (4d91de4e4 2025-02-17)"
	return err == nil && len(commit) >= abbreviated && bytes.Contains(manifest, []byte("("+commit[:abbreviated]))
}
