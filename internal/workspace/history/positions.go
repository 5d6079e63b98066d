package history

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// Compilers now and then give a line of one file with the name of another, so
// the right text may miss one position in so many, and always a few.
const positionsPerMiss, fewMisses = 100, 2

// fits reports whether a version of the file has code where the origin says.
// Where lines have moved, about three in four of a stretch of positions miss.
func (w Wanted) fits(version *linemap.Text) bool {
	const stretch = 8 // positions
	missed, n := w.misplaced(version), len(w.Positions())
	for i, first := range missed {
		within, _ := slices.BinarySearch(missed[i:], first+stretch)
		if 2*within >= min(stretch, n) {
			return false
		}
	}
	return len(missed) <= max(fewMisses, n/positionsPerMiss)
}

// misplaced returns the indexes of the positions that are not at the start of a token in a version of the file.
func (w Wanted) misplaced(version *linemap.Text) (indexes []int) {
	columns := w.hasColumns()
	for i, p := range w.Positions() {
		line := version.Line(int(p.Line))
		code := strings.TrimSpace(line)
		if code == "" || strings.HasPrefix(code, "//") || columns && p.Column > 0 && !startsToken(line, int(p.Column)-1) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// hasColumns reports whether the positions have columns that are the file's own.
// In a grammar or a template they are those of the generated code.
func (w Wanted) hasColumns() bool {
	compiled := []string{"", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".tcc", ".inc", ".inl", ".rs"}
	return slices.Contains(compiled, strings.ToLower(filepath.Ext(w.Path))) &&
		slices.ContainsFunc(w.Positions(), func(p indexer.Position) bool { return p.Column > 0 })
}

func startsToken(line string, i int) bool {
	isWord := func(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }
	switch {
	case i == 0, strings.ContainsFunc(line, func(r rune) bool { return r >= 0x80 }): // compilers differ on what a column is
		return true
	case i > len(line):
		return false
	case strings.HasSuffix(line[:min(i+1, len(line))], "default"): // clang points at the last letter of "= default"
		return true
	case i == len(line): // rustc points just past a closing brace
		return strings.ContainsAny(line[i-1:], "};")
	}
	return line[i] != ' ' && line[i] != '\t' && (!isWord(line[i]) || !isWord(line[i-1]))
}
