package wording

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/symname"
)

// CutMiddle shortens a name that is wider than limit columns. Both ends stay, since
// the start of a name says where it is from and the end says what it does.
func CutMiddle(name string, limit int) string {
	widths := runewidth.Condition{StrictEmojiNeutral: true}
	if widths.StringWidth(name) <= limit {
		return name
	}
	start := widths.Truncate(name, (limit-1)*2/5, "")
	return start + "…" + widths.TruncatePrefix(name, limit-1-widths.StringWidth(start), "")
}

// SharedPackage returns the start that the short names of some Go functions have from being in one package,
// such as "json.". It is "" if they are in several.
func SharedPackage(symbols []string) string {
	shared := ""
	for i, symbol := range symbols {
		symbol, _, _ = strings.Cut(symbol, "[") // type arguments have import paths too
		folders, name := path.Split(symbol)
		pkg, _, ok := strings.Cut(name, ".")
		if !ok || i > 0 && folders+pkg != shared {
			return ""
		}
		shared = folders + pkg
	}
	return strings.TrimSuffix(symname.Short(shared+".f"), "f")
}

// Library returns the name of a shared library without its folder and version, such as "libc".
// It is "" for any other binary.
func Library(module string) string {
	if name, ok := strings.CutSuffix(filepath.Base(module), ".dylib"); ok {
		name, _, _ = strings.Cut(name, ".") // as in libc++.1.dylib
		return name
	}
	name, version, ok := strings.Cut(filepath.Base(module), ".so")
	if !ok || version != "" && version[0] != '.' {
		return ""
	}
	return name
}

// InLibrary adds to a function's name the shared library that it is in, if any: "malloc (libc)".
func InLibrary(name, module string) string {
	if library := Library(module); library != "" && !strings.Contains(name, library+".so") {
		return name + " (" + library + ")"
	}
	return name
}

// Relative returns a path relative to root if it is below root, and otherwise as it is.
func Relative(root, path string) string {
	if relative, ok := fspath.Below(root, path); ok {
		return relative
	}
	return path
}
