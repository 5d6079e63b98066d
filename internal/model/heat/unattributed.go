package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// Reasons returns the reasons that have any weight, heaviest first.
func (h *Heat) Reasons() []symbolized.Reason {
	var reasons []symbolized.Reason
	for reason, weight := range h.Unattributed {
		if weight > 0 {
			reasons = append(reasons, reason)
		}
	}
	slices.SortFunc(reasons, func(a, b symbolized.Reason) int {
		return cmp.Or(cmp.Compare(h.Unattributed[b], h.Unattributed[a]), cmp.Compare(a, b))
	})
	return reasons
}

// UnattributedTotal returns all the weight that is on no line.
func (h *Heat) UnattributedTotal() uint64 {
	var total uint64
	for _, weight := range h.Unattributed {
		saturate.Grow(&total, weight)
	}
	return total
}
