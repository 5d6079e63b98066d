// Package fspath answers the questions about paths that path/filepath leaves to
// its callers. Only Real looks at the disk.
package fspath

import (
	"path/filepath"
	"strings"
)

// Below returns path relative to dir, if it is dir or lies below it.
func Below(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Holds reports whether path is dir or lies below it.
func Holds(dir, path string) bool {
	_, ok := Below(dir, path)
	return ok
}

// Real returns path without symbolic links, or as it is if it leads nowhere.
func Real(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// Ancestors returns dir and each folder above it.
func Ancestors(dir string) []string {
	dirs := []string{dir}
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}

// Elements returns the names in a path of this system, or in one with forward slashes.
func Elements(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}

// CommonSuffix returns how many elements two paths share at their ends.
func CommonSuffix(a, b string) int {
	as, bs := Elements(a), Elements(b)
	n := 0
	for n < len(as) && n < len(bs) && as[len(as)-1-n] == bs[len(bs)-1-n] {
		n++
	}
	return n
}
