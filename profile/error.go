package profile

import "fmt"

// An Error says why a file cannot be used as a profile. It does not name the file.
type Error struct {
	Format Format // "" if the file is not a profile
	Line   int    // in a text format, counted from 1; else 0
	Offset int64  // in a binary format, the byte, after any decompression; else 0
	Reason string
	Cure   string
	Empty  bool // nothing is wrong with the file, but it has no records

	// Unfinished is set if the profiler is still writing the file, or was killed.
	Unfinished bool
}

// Error returns the place and the reason, without the cure.
func (e *Error) Error() string {
	message := e.Reason
	switch {
	case e.Line > 0:
		message = fmt.Sprintf("line %d: %s", e.Line, message)
	case e.Offset > 0:
		message = fmt.Sprintf("byte %d: %s", e.Offset, message)
	}
	if e.Format != "" {
		message = fmt.Sprintf("%s profile: %s", e.Format, message)
	}
	return message
}

const (
	cureCut     = "Wait until the file is fully written, copy it again, or record a new profile."
	cureDamaged = "Copy the file again, or record a new profile."
	cureBadLine = "Correct or remove that line, or write the profile again."
	cureEmpty   = "Record again with a longer run, and let the program exit normally."
	cureForeign = "Give a perf.data file, perf script output, a profile of pprof or samply, a BOLT profile (fdata, YAML or pre-aggregated text), an LLVM sample profile, a file of callgrind or cachegrind, or coverage (lcov, gcov's JSON or Go's)."
)

func tooLarge(limit int64) error {
	return &Error{Reason: fmt.Sprintf("the profile is larger than %d MiB", limit>>20), Cure: "Record or merge less."}
}
