package discover

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/parallel"
)

// bazelRoot is Bazel's way to say that a path is relative.
const bazelRoot = "/proc/self/cwd/"

// A Source is where a recorded file is on this machine.
type Source struct {
	Path      string // absolute; the recorded path after mapping if it was not found
	Found     bool
	Toolchain string   // what it is part of, if it was not found and came with a compiler
	Ties      []string // the files that fit equally well, if that is why it was not found
	Cure      string   // if it was not found

	Certain   bool // sourceMap or Go's modules lead to it, not a guess
	Generated bool // the compiler made the code up, so there is no file to find
}

// A wanted file is one recorded path on its way to a Source.
type wanted struct {
	Source
	recorded string // clean, with forward slashes
	md5      string
	parts    []string // the elements that a match can share
	settled  bool     // it needs no search
	inPlace  bool     // it lies in the workspace, where it was built
	library  bool
	anchor   int     // for a library's file, how many elements a match must share
	matches  []match // best first
}

// Sources returns the place of each file. Ask for all of a build's files at
// once: those that moved together are the evidence for each other.
func (f *Finder) Sources(files []indexer.File) []Source {
	byFile := map[indexer.File]*wanted{}
	var batch []*wanted
	for _, file := range files {
		if byFile[file] == nil {
			byFile[file] = newWanted(file)
			batch = append(batch, byFile[file])
		}
	}
	goroots := recordedGoroots(batch)
	parallel.Each(batch, func(w *wanted) { w.settled = f.placeDirectly(w, goroots) })
	// The search is skipped if all files fit the root's layout. Once it runs, it may overrule those that do.
	if slices.ContainsFunc(batch, func(w *wanted) bool { return !w.settled && !f.fitsRoot(w) }) {
		f.placeBySuffix(batch)
	}
	sources := make([]Source, len(files))
	for i, file := range files {
		sources[i] = byFile[file].Source
	}
	return sources
}

// Original returns where a file was compiled, if that was on this machine, or "".
// A relative path counts from the nearest folder above the binary in which it leads to a file.
func (f *Finder) Original(file indexer.File, binary string) string {
	recorded := strings.TrimPrefix(newWanted(file).recorded, bazelRoot)
	dirs := []string{f.root}
	if !isAbs(recorded) && binary != "" {
		dirs = fspath.Ancestors(filepath.Dir(binary))
	}
	for _, dir := range dirs {
		path := from(dir, recorded)
		// A program in /usr/local/bin was not compiled from /usr/local/include.
		if _, library := libraryAnchor(filepath.ToSlash(path), nil); (isAbs(recorded) || !library) && isFile(path) {
			return path
		}
	}
	return ""
}

func newWanted(file indexer.File) *wanted {
	recorded := path.Clean(strings.ReplaceAll(file.Path, `\`, "/"))
	return &wanted{recorded: recorded, md5: strings.ToLower(file.MD5)}
}

// placeDirectly makes a first guess without a search, and reports whether it is final.
func (f *Finder) placeDirectly(w *wanted, goroots []string) bool {
	mapped, isMapped := f.mapped(w.recorded)
	w.recorded = strings.TrimPrefix(w.recorded, bazelRoot)
	w.parts = slices.DeleteFunc(fspath.Elements(w.recorded), func(part string) bool { return part == ".." })
	if isMapped {
		w.Source = Source{Path: mapped, Found: isFile(mapped), Certain: true}
		if !w.Found {
			w.Cure = fmt.Sprintf("Correct sourceMap: it turns %s into %s, which does not exist.", w.recorded, mapped)
		}
		return true
	}
	if found, ok := f.goSource(w.recorded); ok {
		w.Source = Source{Path: found, Found: true, Certain: true}
		w.inPlace = fspath.Holds(f.root, found)
		return true
	}
	w.Path = from(f.root, w.recorded)
	w.Found = isFile(w.Path)
	if w.Found && isAbs(w.recorded) {
		if inRoot, ok := f.inRoot(w.Path); ok {
			w.Path, w.inPlace = inRoot, true
			return true
		}
	}
	w.anchor, w.library = libraryAnchor(w.recorded, goroots)
	if w.library && !w.Found {
		if found, ok := rustSource(w.recorded); ok {
			w.Source = Source{Path: found, Found: true}
		}
	}
	if !w.Found {
		w.Cure, w.Generated, w.Toolchain = missingCure(w), isGenerated(w.recorded), toolchainOf(w.recorded, goroots)
	}
	return w.library && w.Found || isGenerated(w.recorded)
}

// isAbs reports whether a recorded path is absolute on the machine that recorded it.
func isAbs(recorded string) bool {
	return path.IsAbs(recorded) || len(recorded) > 2 && recorded[1:3] == ":/"
}

// isGenerated reports whether recorded is a name like "<built-in>", which no file has.
func isGenerated(recorded string) bool {
	return recorded == "." || recorded == "/" || strings.HasPrefix(path.Base(recorded), "<")
}

// inRoot returns path as the workspace spells it, if it lies there under any name.
func (f *Finder) inRoot(path string) (string, bool) {
	if fspath.Holds(f.root, path) {
		return path, true
	}
	rel, ok := fspath.Below(f.realRoot, fspath.Real(path))
	return filepath.Join(f.root, rel), ok
}

// fitsRoot reports whether w's relative path leads from the root to a file with the right checksum.
func (f *Finder) fitsRoot(w *wanted) bool {
	return w.Found && filepath.IsLocal(w.recorded) && (w.md5 == "" || f.hasSum(w.Path, w.md5))
}

// mapped applies the longest prefix in the source map that fits recorded. The
// prefixes "/" and "." fit nearly everything, so apply only where they lead to a file.
func (f *Finder) mapped(recorded string) (string, bool) {
	best, longest := "", -1
	for _, key := range slices.Sorted(maps.Keys(f.options.SourceMap)) {
		prefix := path.Clean(strings.ReplaceAll(key, `\`, "/"))
		rest, ok := cutFolder(recorded, prefix)
		if !ok || len(prefix) <= longest {
			continue
		}
		if to := filepath.Join(Absolute(f.root, f.options.SourceMap[key]), rest); prefix != "/" && prefix != "." || isFile(to) {
			best, longest = to, len(prefix)
		}
	}
	return best, longest >= 0
}

// cutFolder returns the rest of a recorded path that is prefix or lies below it.
func cutFolder(recorded, prefix string) (string, bool) {
	switch prefix {
	case recorded:
		return "", true
	case ".":
		rest := strings.TrimPrefix(recorded, bazelRoot)
		return rest, !isAbs(rest)
	}
	return strings.CutPrefix(recorded, strings.TrimSuffix(prefix, "/")+"/")
}

func missingCure(w *wanted) string {
	switch {
	case isGenerated(w.recorded):
		return "Nothing can be done: the compiler made this code, and it has no source file."
	case strings.HasPrefix(w.recorded, "/rustc/") && len(w.parts) > 2:
		return "Run `rustup component add rust-src` for the toolchain that built the program, or " + mapAdvice("/rustc/"+w.parts[1], "FOLDER")
	case w.library:
		return "It belongs to a library or toolchain. Install the version that the build used, or " + mapAdvice(path.Dir(w.recorded), "FOLDER")
	}
	return "Open the folder that holds this file, or " + mapAdvice(path.Dir(w.recorded), "FOLDER")
}

func mapAdvice(from, to string) string {
	return fmt.Sprintf("add this line under [sourceMap] in .hotlens.toml: %q = %q", from, to)
}
