package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// markOwn marks the sources that are the user's code: those in the project, less its dependencies.
func markOwn(sources []symbolized.Source, root string, settings config.Settings) {
	project := projectOf(root, sources)
	realProject := fspath.Real(project)
	for i := range sources {
		s := &sources[i]
		relative, inProject := fspath.Below(project, s.Path)
		if !inProject && s.Text != nil {
			relative, inProject = fspath.Below(realProject, fspath.Real(s.Path))
		}
		own, library := longestMatch(settings.Own, root, s.Path), longestMatch(settings.Libraries, root, s.Path)
		if own > 0 || library > 0 {
			s.Own = own > library
		} else {
			// A relative path that leads to no file, as those of the C library, is in the project only by a guess.
			guessed := s.Text == nil && !filepath.IsAbs(s.Recorded.Path)
			s.Own = inProject && !guessed && !isDependency(relative)
		}
	}
}

// projectOf returns the root, unless that is a build folder or has none of
// the sources. Then a command was run from inside a project, which lies around it.
func projectOf(root string, sources []symbolized.Source) string {
	holdsAny := func(dir string, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Lstat(filepath.Join(dir, name))
			return err == nil
		})
	}
	isProject := func(dir string) bool {
		return holdsAny(dir, ".git", config.FileName, "CMakeLists.txt", "meson.build", "Cargo.toml", "go.mod")
	}
	hasSources := slices.ContainsFunc(sources, func(s symbolized.Source) bool { return fspath.Holds(root, s.Path) })
	if hasSources && !holdsAny(root, "CMakeCache.txt", "build.ninja") {
		return root
	}
	for _, dir := range fspath.Ancestors(root) {
		if isProject(dir) {
			return dir
		}
	}
	return root
}

// longestMatch returns the length of the longest glob that matches a file or a
// folder above it, so that "third_party/ours" can overrule "third_party".
func longestMatch(globs []string, root, path string) (longest int) {
	for _, glob := range globs {
		pattern, name := strings.TrimSuffix(filepath.ToSlash(filepath.Clean(glob)), "/"), path
		if relative, err := filepath.Rel(root, path); err == nil && !filepath.IsAbs(glob) {
			name = relative
		}
		name = filepath.ToSlash(name)
		if doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name) {
			longest = max(longest, len(pattern))
		}
	}
	return longest
}

// isDependency reports whether a path in a project is in one of the folders
// where people, package managers and toolchains keep other people's code.
func isDependency(relative string) bool {
	folders := "/" + strings.ToLower(filepath.ToSlash(filepath.Dir(relative))) + "/"
	return slices.ContainsFunc([]string{
		"vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "external", "extern", "deps", "_deps", "subprojects",
		"node_modules", "site-packages", "vcpkg", "vcpkg_installed", ".conan", ".conan2", ".cache", ".pixi", ".cargo", ".rustup", "pkg/mod",
		"include/c++", "lib/gcc", "lib/clang", "lib/rustlib", "usr/include", "usr/lib", "usr/local/include", "usr/local/go", "go/src/runtime",
	}, func(name string) bool { return strings.Contains(folders, "/"+name+"/") })
}
