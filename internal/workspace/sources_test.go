package workspace

import (
	"testing"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func TestSystemSourcesAreMissedOnlyIfTheyAreWhatRan(t *testing.T) {
	const path = "malloc/malloc.c"
	for withoutDebugInfo, want := range map[uint64]int{0: 1, 900: 0} {
		h := &heat.Heat{
			Total: 100 + withoutDebugInfo, NotOwn: 100 + withoutDebugInfo,
			Unattributed: map[symbolized.Reason]uint64{symbolized.NoDebugInfo: withoutDebugInfo},
			Files:        map[string]*heat.File{path: {Path: path, Lines: []*heat.Line{{Count: 100, Weight: 100}}}},
		}
		_, missing, warnings := sourceSet{notFound: map[string]lostSource{path: {system: "/lib/libc.so.6"}}}.report(h)
		if len(missing) != 1 || len(warnings) != want {
			t.Errorf("with a weight of %d in code without debug info, %v is missing, with the warnings %v", withoutDebugInfo, missing, warnings)
		}
	}
}
