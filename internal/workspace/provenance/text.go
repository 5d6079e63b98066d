package provenance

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

// fits reports whether a version of the file has its functions and its code where the debug info says.
func (f File) fits(version *linemap.Text) bool {
	if f.Recorded.MD5 != "" {
		return hasChecksum(version.String(), f.Recorded.MD5)
	}
	return f.positionsFit(version) && !f.anyDeclaration(version, moved)
}

// positionsFit reports whether a version of the file has code where the debug info says.
// Where lines have moved, about three in four of a stretch of positions miss.
func (f File) positionsFit(version *linemap.Text) bool {
	const stretch = 8 // positions
	missed, n := f.misplaced(version), len(f.Claims().Positions)
	for i, first := range missed {
		within, _ := slices.BinarySearch(missed[i:], first+stretch)
		if 2*within >= min(stretch, n) {
			return false
		}
	}
	return len(missed) == 0 || len(missed) <= max(fewMisses, n/positionsPerMiss) && !f.fitsShifted(version, missed[0])
}

// fitsShifted reports whether all positions from one on fit a few lines up or down. Then
// lines were added or removed there, which explains a miss better than a compiler's slip.
func (f File) fitsShifted(version *linemap.Text, first int) bool {
	const farthest, convincing = 3, 4 // lines; positions, of which fewer often fit by chance
	rest, columns := f.Claims().Positions[first:], f.hasColumns()
	for shift := -farthest; shift <= farthest && len(rest) >= convincing; shift++ {
		if !slices.ContainsFunc(rest, func(p indexer.Position) bool { return !f.isAt(version.Line(int(p.Line)+shift), p, columns) }) {
			return true
		}
	}
	return false
}

// misplaced returns the indexes of the positions that are not at the start of a token in a version of the file.
func (f File) misplaced(version *linemap.Text) (indexes []int) {
	columns, lines := f.hasColumns(), version.Cursor()
	for i, p := range f.Claims().Positions {
		if !f.isAt(lines.Line(int(p.Line)), p, columns) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (f File) isAt(line string, p indexer.Position, columns bool) bool {
	i := int(p.Column) - 1
	return hasCode(line) && (!columns || i < 0 || startsToken(line, i) || f.endsRustScope(line, i))
}

func hasCode(line string) bool {
	code := strings.TrimSpace(line)
	return code != "" && !strings.HasPrefix(code, "//")
}

// hasColumns reports whether the positions have columns that are the file's own.
func (f File) hasColumns() bool {
	return isCompiledAsWritten(f.Path) && slices.ContainsFunc(f.Claims().Positions, func(p indexer.Position) bool { return p.Column > 0 })
}

// isCompiledAsWritten reports whether a file is C, C++ or Rust. For a grammar
// or a template, debug info has the names and columns of the generated code.
func isCompiledAsWritten(path string) bool {
	extensions := []string{"", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".tcc", ".inc", ".inl", ".rs"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// sameCode reports whether two versions differ only in comments, on the lines that have code.
func (f File) sameCode(a, b *linemap.Text) bool {
	code := func(line string) string {
		line, _, _ = strings.Cut(line, "//")
		before, comment, _ := strings.Cut(line, "/*")
		_, after, _ := strings.Cut(comment, "*/")
		return strings.TrimSpace(before + after)
	}
	return !slices.ContainsFunc(f.Claims().Positions, func(p indexer.Position) bool {
		return code(a.Line(int(p.Line))) != code(b.Line(int(p.Line)))
	})
}

// sameLines reports whether two versions differ at most in their line ends, which git may convert.
func sameLines(a, b *linemap.Text) bool {
	for n := range max(a.Len(), b.Len()) {
		if a.Line(n+1) != b.Line(n+1) {
			return false
		}
	}
	return true
}

func hasChecksum(content, want string) bool {
	for sum := range linemap.Checksums(content) {
		if sum == want {
			return true
		}
	}
	return false
}

// endsRustScope reports whether a column is just past a block, a statement or a closure, where rustc puts what ends them.
func (f File) endsRustScope(line string, i int) bool {
	return filepath.Ext(f.Path) == ".rs" && i > 0 && i <= len(line) && strings.ContainsAny(line[i-1:i], "});")
}

func startsToken(line string, i int) bool {
	// Beyond ASCII, compilers differ on what a column is.
	return startsASCIIToken(line, i) || strings.ContainsFunc(line, func(r rune) bool { return r >= 0x80 })
}

func startsASCIIToken(line string, i int) bool {
	isWord := func(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }
	switch {
	case i == 0:
		return true
	case i > len(line):
		return false
	case strings.HasSuffix(line[:min(i+1, len(line))], "default"): // clang points at the last letter of "= default"
		return true
	case i == len(line): // code can end just past a closing brace
		return strings.ContainsAny(line[i-1:], "};")
	}
	return line[i] != ' ' && line[i] != '\t' && (!isWord(line[i]) || !isWord(line[i-1]))
}
