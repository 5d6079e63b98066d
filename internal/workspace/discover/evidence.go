package discover

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/parallel"
)

// evidence is what a batch of recorded files says about where its build's folders went.
// Each file votes for the moves that its best matches imply.
type evidence struct {
	root    string
	votes   map[move]int
	home    support                // of the best supported move: that of the project itself
	homes   []string               // the recorded folders with that support
	claims  map[string]support     // for each workspace file, the best support of a recorded path that matches it
	folders map[string]*matchCount // of each recorded folder's own files
	trees   map[string]*matchCount // of all the files below it
}

// A support is the evidence for a match: the votes for its move, and what it shows by itself.
type support struct {
	votes     int
	confirmed bool // its content is like the recorded file's, or it lies where it was built
	whole     bool // see match
}

func (s support) beats(other support) bool {
	return cmp.Or(other.votes-s.votes, order.TrueFirst(s.confirmed, other.confirmed), order.TrueFirst(s.whole, other.whole)) < 0
}

// A matchCount says how many of some recorded files have a match in the workspace.
type matchCount struct{ matched, unmatched int }

// placeBySuffix settles the files that are not where their paths say.
func (f *Finder) placeBySuffix(batch []*wanted) {
	open := slices.DeleteFunc(slices.Clone(batch), func(w *wanted) bool { return w.settled })
	for i, matches := range parallel.Map(open, f.matchesOf) {
		open[i].matches = matches
	}
	e := &evidence{
		root: f.root, votes: map[move]int{}, claims: map[string]support{},
		folders: map[string]*matchCount{}, trees: map[string]*matchCount{},
	}
	for _, w := range open {
		e.vote(w)
	}
	for _, w := range open {
		slices.SortStableFunc(w.matches, e.compare)
	}
	e.findHome(batch)
	for _, w := range open {
		e.decide(w)
	}
}

func (e *evidence) vote(w *wanted) {
	if w.library {
		return
	}
	matched := false
	for _, m := range w.matches {
		if m.likeness != unlike && byFit(m, w.matches[0]) == 0 {
			e.votes[m.move]++
			matched = true
		}
	}
	count(e.folders, path.Dir(w.recorded), matched)
	for _, dir := range recordedAncestors(w.recorded) {
		count(e.trees, dir, matched)
	}
}

func count(counts map[string]*matchCount, dir string, matched bool) {
	if counts[dir] == nil {
		counts[dir] = &matchCount{}
	}
	if matched {
		counts[dir].matched++
	} else {
		counts[dir].unmatched++
	}
}

func recordedAncestors(recorded string) []string {
	var dirs []string
	for dir := path.Dir(recorded); dir != recorded; recorded, dir = dir, path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func (e *evidence) compare(a, b match) int {
	return cmp.Or(e.votes[b.move]-e.votes[a.move], byFit(a, b))
}

func (e *evidence) supportOf(m match) support {
	return support{e.votes[m.move], m.likeness >= similar, m.whole}
}

func (e *evidence) findHome(batch []*wanted) {
	inPlace := support{confirmed: true, whole: true}
	for _, w := range batch {
		if w.inPlace {
			inPlace.votes++
		}
	}
	for _, w := range batch {
		switch {
		case w.inPlace:
			e.claim(w.Path, filepath.ToSlash(e.root), inPlace)
		case len(w.matches) > 0 && e.votes[w.matches[0].move] > 0:
			e.claim(w.matches[0].path, w.matches[0].move.from, e.supportOf(w.matches[0]))
		}
	}
}

func (e *evidence) claim(file, from string, s support) {
	if s.beats(e.claims[file]) {
		e.claims[file] = s
	}
	if s.beats(e.home) {
		e.home, e.homes = s, nil
	}
	if s == e.home && !slices.Contains(e.homes, from) {
		e.homes = append(e.homes, from)
	}
}

// decide leaves w as it is unless one match is both the best and credible.
func (e *evidence) decide(w *wanted) {
	if len(w.matches) == 0 {
		return
	}
	best := w.matches[0]
	var ties []string
	for _, m := range w.matches {
		if e.compare(m, best) == 0 {
			ties = append(ties, m.path)
		}
	}
	switch credible := e.credible(w, best); {
	case credible && len(ties) == 1:
		w.Source = Source{Path: best.path, Found: true}
	case w.Found: // Keep the file at the recorded path rather than guess.
	case credible:
		w.Ties = ties
		w.Cure = fmt.Sprintf("%d files fit equally well. If it is %s, %s", len(ties), e.relative(best.path), e.advice(best))
	default:
		w.Cure = fmt.Sprintf("%s has its name, but seems to be another file. If it is the same, %s", e.relative(best.path), e.advice(best))
	}
}

func (e *evidence) credible(w *wanted, m match) bool {
	s := e.supportOf(m)
	outside := e.home.beats(s) // w was not in the folder that the project was built in.
	switch {
	case w.Found && e.enclosesRoot(w, m):
		return false
	case m.likeness == unlike: // A different text can be a later version only if it is in a copy of the project.
		return s.votes > 0 && slices.Contains(e.homes, m.move.from)
	case w.library, m.likeness == identical, m.likeness == similar && !outside:
		return true
	case !w.Found && e.isOrigin(w):
		return true
	case e.neighboursUnmatched(w, m, outside):
		return false
	case s.votes > 1 || !outside:
		return true
	case e.claims[m.path].beats(s):
		return false
	case w.Found:
		return m.whole
	}
	return sharesDistinctiveFolder(w, m) && !e.isAtHome(w)
}

// isOrigin reports whether w is what the project generated code from, such as a grammar or a template. A line directive
// often names that without a folder. Go then records the bare name, and a C compiler adds the folder that it ran in.
func (e *evidence) isOrigin(w *wanted) bool {
	compiled := []string{
		"", ".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tcc", ".def",
		".s", ".asm", ".go", ".rs", ".zig", ".d", ".swift", ".f", ".f90", ".cu",
	}
	return !slices.Contains(compiled, strings.ToLower(path.Ext(w.recorded))) && (len(w.parts) == 1 || e.isAtHome(w))
}

// enclosesRoot reports whether the workspace is a mere part of the recorded tree,
// such as its build folder, that holds copies of a few of its files.
func (e *evidence) enclosesRoot(w *wanted, m match) bool {
	around := fspath.Holds(filepath.FromSlash(m.move.from), e.root)
	all := e.trees[m.move.from]
	return around && isAbs(w.recorded) && all != nil && all.unmatched >= all.matched
}

// neighboursUnmatched reports whether most of w's neighbours have no match, as in a library that shares a name or two with the project.
func (e *evidence) neighboursUnmatched(w *wanted, m match, outside bool) bool {
	neighbours := e.folders[path.Dir(w.recorded)]
	if m.suffix == 1 && len(w.parts) > 1 && (!m.whole || !isAbs(w.recorded)) {
		for _, dir := range recordedAncestors(w.recorded) {
			if neighbours.matched+neighbours.unmatched > 1 || dir == "/" {
				break
			}
			neighbours = e.trees[dir]
		}
	}
	if outside {
		return neighbours.unmatched > neighbours.matched
	}
	const leeway = 2 // The project's own folders have generated files, which are often absent.
	return m.suffix < len(w.parts) && !sharesDistinctiveFolder(w, m) && neighbours.unmatched > leeway*max(neighbours.matched, e.votes[m.move])
}

// sharesDistinctiveFolder reports whether the paths share a folder whose name is not in every project.
func sharesDistinctiveFolder(w *wanted, m match) bool {
	return slices.ContainsFunc(w.parts[len(w.parts)-m.suffix:len(w.parts)-1], func(name string) bool {
		return name != "src" && name != "source" && name != "include" && name != "lib"
	})
}

// isAtHome reports whether w was recorded within the project's folder, where it should have been found if it were still there.
func (e *evidence) isAtHome(w *wanted) bool {
	return slices.ContainsFunc(e.homes, func(home string) bool {
		_, ok := cutFolder(w.recorded, home)
		return ok && home != "." && home != "/"
	})
}

func (e *evidence) advice(m match) string { return mapAdvice(m.move.from, e.relative(m.move.to)) }

func (e *evidence) relative(path string) string {
	rel, _ := fspath.Below(e.root, path)
	return filepath.ToSlash(rel)
}
