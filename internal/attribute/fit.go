package attribute

// A Fit says how well a part's records land on a binary's code.
type Fit struct {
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
func (f Fit) Score() float64 {
	if f.misfits()+f.Mistranslated == 0 && !f.WrongBuild {
		return 1
	}
	return float64(f.Confirmed) / float64(f.Confirmed+f.misfits()+1)
}

func (f Fit) misfits() int { return f.Refuted + f.Suspect + f.Unnamed }

// Unrelated reports whether the binary is not even another build of the profiled program.
func (f Fit) Unrelated() bool { return f.Unnamed > 3*(f.Confirmed+f.Refuted+f.Suspect) }
