// Package problem is the one shape in which hotlens tells a user that something
// is wrong, so that a report, the doctor and an editor all say the same.
package problem

import (
	"errors"
	"fmt"
)

// A Problem is a warning, or as an error the reason that there is no result.
// Its fields hold users' text as it is; whoever shows them escapes them.
type Problem struct {
	Code    string `json:"code"`           // stable, such as "source-missing"
	Message string `json:"message"`        // names the file and the place
	Path    string `json:"path,omitempty"` // the file that it is about
	Cure    string `json:"cure,omitempty"` // what to do, as a sentence
}

func (p Problem) Error() string { return p.Message }

// From returns the Problem in err's chain, or else one made of err's text.
func From(err error) Problem {
	if p, ok := errors.AsType[Problem](err); ok {
		return p
	}
	return Problem{Code: "error", Message: err.Error()}
}

// CodeInternal is the code of a problem that stands for a panic.
const CodeInternal = "internal-error"

// Internal returns what to tell a user of a panic during the work on subject.
func Internal(subject string, cause any) Problem {
	return Problem{
		Code: CodeInternal, Message: fmt.Sprintf("%s: internal error: %v", subject, cause),
		Cure: "This is a bug in hotlens. A damaged file may have set it off, so build or record again.",
	}
}
