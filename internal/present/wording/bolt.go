package wording

import (
	"fmt"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
)

// BoltLayout says how much of a profile is in code that BOLT did not lay out as hot.
func BoltLayout(h *heat.Heat) string {
	var cold, unoptimized uint64
	for _, f := range h.Functions {
		saturate.Grow(&cold, f.ColdWeight)
		saturate.Grow(&unoptimized, f.UnoptimizedWeight)
	}
	return fmt.Sprintf("%s of the profile is in functions that BOLT left unoptimized, and %s in cold fragments. "+
		"If the workload has changed, run BOLT again with this profile.", Percent(h.Share(unoptimized)), Percent(h.Share(cold)))
}
