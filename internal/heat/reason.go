package heat

import "github.com/hotlens/hotlens/internal/saturate"

// A Reason says why some weight is on no line.
type Reason string

// The reasons. They are part of the JSON output.
const (
	NoLine        Reason = "no-line"        // the compiler gave the instruction no line
	NoDebugInfo   Reason = "no-debug-info"  // no readable debug info covers the code
	NoSymbol      Reason = "no-symbol"      // the binary has no such function or address
	BinaryMissing Reason = "binary-missing" // the binary was not found or cannot be read
	Mismatched    Reason = "mismatched"     // the records do not fit the binary's code
	Ambiguous     Reason = "ambiguous"      // several functions have the name
	FunctionOnly  Reason = "function-only"  // the profile counts the function but not its code
	Undecoded     Reason = "undecoded"      // the machine code cannot be read
	Untranslated  Reason = "untranslated"   // BOLT moved the code and left no way back
	LineRemoved   Reason = "line-removed"   // the line was deleted after it was profiled
	Outside       Reason = "outside"        // the profile itself says that it is in no binary
	Kernel        Reason = "kernel"
	JIT           Reason = "jit"
	Lost          Reason = "lost" // the profiler dropped the samples
)

// UnattributedTotal returns all the weight that is on no line.
func (h *Heat) UnattributedTotal() uint64 {
	var total uint64
	for _, weight := range h.Unattributed {
		saturate.Grow(&total, weight)
	}
	return total
}
