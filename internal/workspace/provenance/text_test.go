package provenance

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/history"
)

func TestPositionsFitTheirOwnSource(t *testing.T) {
	const source = "struct S {\n  S() = default;\n};\nint f(int n) {\n\treturn n * 31;\n}\n"
	w := fileAt("a.cpp", []indexer.Position{{Line: 2, Column: 15}, {Line: 4}, {Line: 5, Column: 2}, {Line: 5, Column: 9}, {Line: 5, Column: 11}})
	if missed := w.misplaced(linemap.New(source)); len(missed) > 0 {
		t.Errorf("the positions %v miss the source that they are from", missed)
	}
	if w.fits(linemap.New("// A comment.\n\n\n" + source)) {
		t.Error("they fit a source whose lines have moved")
	}
}

// spaced is a statement and a blank line, so that moving by one line shows.
const spaced = "  n++;\n\n"

func fileAt(path string, positions []indexer.Position) File {
	return File{Recorded: indexer.File{Path: filepath.ToSlash(path)}, Path: path, Claims: func() Claims { return Claims{Positions: positions} }}
}

// statements returns the positions of the first n in a file of nothing but spaced.
func statements(n int) (positions []indexer.Position) {
	for i := range n {
		positions = append(positions, indexer.Position{Line: uint32(2*i + 1), Column: 3})
	}
	return positions
}

func TestMovedLinesAreToldFromStrays(t *testing.T) {
	for name, test := range map[string]struct {
		before, after string // of a blank line
		positions     int
		fits          bool
	}{
		"the only position has moved":  {"", spaced, 1, false},
		"the end of a long file has":   {strings.Repeat(spaced, 995), strings.Repeat(spaced, 5), 1000, false},
		"one of many is a stray":       {strings.Repeat(spaced, 9), "\n" + strings.Repeat(spaced, 9), 19, true},
		"lines follow the last of all": {strings.Repeat(spaced, 3), spaced, 3, true},
	} {
		if got := fileAt("a.c", statements(test.positions)).fits(linemap.New(test.before + "\n" + test.after)); got != test.fits {
			t.Errorf("%s: fits is %v", name, got)
		}
	}
}

func TestSingleMissThatAShiftExplains(t *testing.T) {
	f := fileAt("a.c", []indexer.Position{{Line: 1, Column: 3}, {Line: 2, Column: 3}, {Line: 3, Column: 3}, {Line: 4, Column: 3}, {Line: 5, Column: 3}})
	if f.fits(linemap.New("  n++;\n\n" + strings.Repeat("  n++;\n", 4))) {
		t.Error("the positions fit a source with a blank line added")
	}
}

func TestKeptSourceIsCheckedAgainstEachProfile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.c")
	toolchain.WriteFile(t, path, []byte(strings.Repeat(spaced, 10)+"\n"+strings.Repeat(spaced, 10)))
	store, origin := history.Open(nil, nil), Origin{Identity: "app", Made: time.Now().Add(time.Hour)}
	sure := func(positions int) bool {
		return AsBuilt(t.Context(), store, origin, []File{fileAt(path, statements(positions))})[0].Evidence.Holds()
	}
	if !sure(10) || sure(20) {
		t.Error("a profile of the lines before the edit vouches for one of those after it")
	}
	toolchain.WriteFile(t, path, []byte(strings.Repeat(spaced, 20)))
	if !sure(20) {
		t.Error("the version that was built is not taken in place of the kept one")
	}
}
