package truth

// A Report is the output of `hotlens report --json`. It is declared apart from
// the code that writes it, so that a renamed field fails a test.
type Report struct {
	Metric, Basis       string
	Profiles            []string
	Total, Unattributed uint64
	UnattributedReasons map[string]uint64
	Lines               []ReportLine
	Functions           []ReportFunction
	Modules             []struct{ Path, Status string }
	Warnings            []struct{ Code, Message string }
}

// A ReportLine is a line whose count hotlens claims to know.
type ReportLine struct {
	Path                            string
	Line                            int
	Count, Weight                   uint64
	Inclusive, ColdWeight           uint64
	Derived, Shared, Partial, Stale bool
}

// A ReportFunction is a function of a Report.
type ReportFunction struct {
	Symbol, Path    string
	Line            int
	Entries, Weight uint64
	ColdWeight      uint64
}

// Accounted returns the weight on lines and the unattributed weight, which should make up the total.
func (r *Report) Accounted() uint64 {
	sum := r.Unattributed
	for _, l := range r.Lines {
		sum += l.Weight
	}
	return sum
}
