package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/hotlens/hotlens/internal/present/report"
)

// An output is a stream and what it can show.
type output struct {
	io.Writer
	style report.Style
}

func newOutput(f *os.File) output {
	o := output{Writer: f}
	if fd := int(f.Fd()); term.IsTerminal(fd) && os.Getenv("TERM") != "dumb" {
		o.style = report.Style{Width: 80, Color: os.Getenv("NO_COLOR") == ""}
		if width, _, err := term.GetSize(fd); err == nil && width > 0 {
			o.style.Width = width
		}
	}
	return o
}
