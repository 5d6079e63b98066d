package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// spoolStdin copies standard input to a temporary file, since profiles are read more than once and
// not in order, and can be larger than memory. The caller removes the file with discard.
func (a *app) spoolStdin() (content *io.SectionReader, discard func(), err error) {
	if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return nil, nil, problem.Problem{Message: "standard input is a terminal, not a profile", Cure: "Pipe a profile into hotlens, or name its file."}
	}
	file, err := os.CreateTemp("", "hotlens-stdin-")
	if err != nil {
		return nil, nil, fmt.Errorf("standard input cannot be kept: %w", err)
	}
	// Where an open file can be removed, nothing is left behind even by an interrupt.
	_ = os.Remove(file.Name())
	discard = func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
	size, err := io.Copy(file, a.stdin)
	if err != nil {
		discard()
		return nil, nil, fmt.Errorf("standard input cannot be kept: %w", err)
	}
	return io.NewSectionReader(file, 0, size), discard, nil
}
