package discover

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

const (
	maxMatches = 64 // for one name; those left out share less of the path
)

// A match is a file in the workspace with the base name of a recorded one.
type match struct {
	file
	suffix   int  // how many elements the two paths share at their ends
	whole    bool // those are all of its path within the workspace
	likeness likeness
	move     move
}

// A likeness says how a match's content compares with the recorded file's.
type likeness int

const (
	unlike  likeness = iota - 1 // the recorded file is at hand, and is another text
	unknown                     // there is no checksum, or it differs as it would after an edit
	similar                     // to the file at the recorded path
	identical
)

// A move says that a recorded folder is a folder of the workspace.
type move struct{ from, to string }

// matches returns the best distinct files that have the last of parts as their name.
func (f *Finder) matches(parts []string, compare func(a, b match) int) []match {
	if len(parts) == 0 {
		return nil
	}
	var all []match
	rootDepth := depth(child(f.root, "")) - 1
	for _, file := range f.named()[parts[len(parts)-1]] {
		suffix := sharedElements(parts, file.path)
		all = append(all, match{file: file, suffix: suffix, whole: suffix >= depth(file.path)-rootDepth})
	}
	slices.SortStableFunc(all, compare)
	return all[:min(len(all), maxMatches)]
}

// sharedElements is fspath.CommonSuffix without the allocation: a name like mod.rs has thousands of matches.
func sharedElements(parts []string, path string) int {
	for n := range parts {
		rest, ok := strings.CutSuffix(path, parts[len(parts)-1-n])
		if !ok || !strings.HasSuffix(rest, string(filepath.Separator)) {
			return n
		}
		path = rest[:len(rest)-1]
	}
	return len(parts)
}

// byFit orders matches by their own evidence, without the votes.
func byFit(a, b match) int {
	return cmp.Or(cmp.Compare(b.likeness, a.likeness), order.TrueFirst(a.whole, b.whole), b.suffix-a.suffix)
}

// matchesOf returns the files that w may be, best first.
func (f *Finder) matchesOf(w *wanted) []match {
	var found []match
	seen := fileSet{}
	underRoot := fspath.Holds(f.root, w.Path)
	for _, m := range f.matches(w.parts, func(a, b match) int { return cmp.Or(byFit(a, b), order.TrueFirst(!a.linked, !b.linked)) }) {
		if !seen.add(m.path) {
			continue
		}
		m.move = f.moveOf(w, m)
		switch {
		case w.md5 != "" && f.hasSum(m.path, w.md5):
			m.likeness = identical
		case w.Found && !underRoot:
			m.likeness = compareTexts(w.Path, m.path)
		}
		if !w.library || m.likeness == identical || m.suffix >= w.anchor {
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, byFit)
	return found
}

// moveOf returns the widest move that takes w to m and stays in the workspace.
func (f *Finder) moveOf(w *wanted, m match) move {
	mv := move{w.recorded, m.path}
	for range m.suffix {
		if mv.to == f.root {
			break
		}
		mv = move{path.Dir(mv.from), filepath.Dir(mv.to)}
	}
	return mv
}

// hasSum reports whether a compiler may have recorded that MD5 for the file.
func (f *Finder) hasSum(path, sum string) bool {
	return slices.Contains(f.sums.get(path, func(path string) []string {
		content, err := regular.ReadString(path, linemap.MaxSize)
		if err != nil {
			return nil
		}
		return slices.Collect(linemap.Checksums(content))
	}), sum)
}

// compareTexts calls two files similar if they share half the lines of the shorter, braces and the like aside.
func compareTexts(pathA, pathB string) likeness {
	a, errA := regular.ReadFile(pathA, linemap.MaxSize)
	b, errB := regular.ReadFile(pathB, linemap.MaxSize)
	if errA != nil || errB != nil {
		return unknown
	}
	if bytes.Equal(a, b) {
		return identical
	}
	linesA, linesB := distinctiveLines(a), distinctiveLines(b)
	shared := 0
	for line := range linesA {
		if linesB[line] {
			shared++
		}
	}
	if shared > 0 && 2*shared >= min(len(linesA), len(linesB)) {
		return similar
	}
	return unlike
}

// distinctiveLines leaves out what unrelated files share: punctuation, includes, and comments such as a licence.
func distinctiveLines(content []byte) map[string]bool {
	const shortest = 5
	lines := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if len(line) >= shortest && !strings.ContainsAny(line[:1], "#/*") {
			lines[line] = true
		}
	}
	return lines
}
