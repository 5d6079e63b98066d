package compare

import (
	"testing"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func TestALineIsJudgedWithThoseThatItReplaced(t *testing.T) {
	const (
		before = "int get(int dim) {\n  if (dim == 0)\n    return p.x;\n  else\n    return p.y;\n}\nvoid other() {\n  work();\n}\n"
		after  = "int get(int dim) {\n  return coordinates[dim];\n}\nvoid other() {\n  work();\n  more();\n}\n"
	)
	for _, c := range []struct {
		name string
		cost uint64
		want bool // that it is worse
	}{{"cheaper than they were", 800, false}, {"dearer", 4000, true}} {
		t.Run(c.name, func(t *testing.T) {
			base := build(symbolized.Samples, source{path: "/a.c", text: before, counts: counts{2: 70, 3: 500, 5: 450, 8: 300}})
			f := compared(base, build(symbolized.Samples, source{path: "/a.c", text: after, counts: counts{2: c.cost, 5: 300, 6: 400}})).Files["/a.c"]
			if got := f.Line(2).Base.Changes.Self; got.IsReal() != c.want || got.Unsure == c.want {
				t.Errorf("the line that replaced four has the change %+v", got)
			}
			if got := f.Line(6).Base.Changes.Self; !got.IsReal() {
				t.Errorf("a new line elsewhere has the change %+v", got)
			}
		})
	}
}
