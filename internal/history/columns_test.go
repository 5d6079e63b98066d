package history

import (
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/text"
)

func TestMisplacedPositions(t *testing.T) {
	const source = "struct S {\n  S() = default;\n};\nint f(int n) {\n\treturn n * 31;\n}\n"
	positions := []indexer.Position{{Line: 2, Column: 15}, {Line: 4}, {Line: 5, Column: 9}, {Line: 5, Column: 11}, {Line: 5, Column: 2}}
	w := Wanted{Path: "a.cpp", Positions: func() []indexer.Position { return positions }}
	if n := w.misplaced(text.New(source)); n != 0 {
		t.Errorf("%d positions miss the source that they are from", n)
	}
	if n := w.misplaced(text.New("// A comment.\n\n\n" + source)); n <= tolerated(len(positions)) {
		t.Errorf("only %d positions miss a source whose lines have moved", n)
	}
}
