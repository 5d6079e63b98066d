// Package fit judges whether a profile was recorded on a build, from checks of its records
// against the machine code. It holds the thresholds that decide which counts are withheld.
package fit

// A Result says how well a part's records land on a binary's code.
type Result struct {
	Confirmed     int     // records that are what the code there would give
	Refuted       int     // records that cannot have come from this code
	Suspect       int     // records that only a change by BOLT could explain
	Unnamed       int     // records in no function of this binary
	Mistranslated int     // samples that perf2bolt mistranslated, and that this build cannot put right
	Withheld      float64 // the share of the part's weight that is not shown as current
	UnnamedShare  float64 // the share of it that is in functions which the binary lacks
	WrongBuild    bool    // the part is, on the whole, from another build
}

// Score returns the share of the checked records that fit, from 0 to 1.
func (f Result) Score() float64 {
	if f.misfits()+f.Mistranslated == 0 && !f.WrongBuild {
		return 1
	}
	return float64(f.Confirmed) / float64(f.Confirmed+f.misfits()+1)
}

func (f Result) misfits() int { return f.Refuted + f.Suspect + f.Unnamed }

// Unrelated reports whether the binary is not even another build of the profiled program.
func (f Result) Unrelated() bool { return share(f.Unnamed, f.Confirmed+f.misfits()) > mostlyUnnamed }

// IsSameProgram reports whether two binaries are builds of one program, given how many of a profile's places both have.
func IsSameProgram(common, all int) bool { return share(common, all) > sameProgram }

// IsCorrected reports whether an output has put right the samples that perf2bolt mistranslated.
func IsCorrected(unresolved, all int) bool { return all == 0 || share(unresolved, all) <= uncorrected }

// IsInstrumented reports whether branch records without returns look like those of instrumentation.
// A balanced block is left as often as it is entered; callsOut are the calls to outside the binary.
func IsInstrumented(balanced, blocks, returnsFromOutside, callsOut int) bool {
	seesReturns := returnsFromOutside >= minReturns && share(returnsFromOutside, callsOut) > callsReturning
	return !seesReturns && (blocks == 0 || share(balanced, blocks) >= balancedBlocks)
}

// share is infinite if only the whole is 0, and fails every comparison if both are.
func share[N int | uint64](part, whole N) float64 { return float64(part) / float64(whole) }
