package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Warnings writes the first few warnings of each kind with their cures, and counts
// the rest: a tree that was built elsewhere can have thousands.
func Warnings(w io.Writer, warnings []problem.Problem, st Style) error {
	const maxPerCode = 3
	p := newPage(w, st, "")
	if len(warnings) > 0 && st.Width > 0 {
		p.emit("")
	}
	label := cell{"warning: ", caution}
	for _, kind := range groupBy(warnings, func(w problem.Problem) string { return w.Code }) {
		if len(kind) <= maxPerCode+1 {
			p.problems(label, kind...)
			continue
		}
		p.problems(label, kind[:maxPerCode]...)
		more := wording.Digits(uint64(len(kind) - maxPerCode))
		p.paragraph(label, cell{text: fmt.Sprintf("%s more of the kind %s; hotlens doctor and --json list them", more, kind[0].Code)})
	}
	return p.finish()
}

// Failure writes why there is no result, with the cure.
func Failure(w io.Writer, failure problem.Problem, st Style) error {
	p := newPage(w, st, "")
	p.problems(cell{"hotlens: ", bad}, failure)
	return p.finish()
}

// Status returns a line that says what a load is doing, cut to fit the terminal.
func Status(step workspace.Progress, st Style) string {
	line := wording.Plain(step.Message)
	if st.Width == 0 {
		return line
	}
	if step.Total > 0 {
		const length = 16
		filled := bar(float64(step.Done)/float64(step.Total), length)
		line = fmt.Sprintf("%3d%% %s%s %s", 100*step.Done/step.Total, filled, strings.Repeat("░", length-displayWidth(filled)), line)
	}
	// The last column is left free: some terminals wrap on reaching it.
	return st.paint(keepStart(line, st.Width-1), faint)
}
