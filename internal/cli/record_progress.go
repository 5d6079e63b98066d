package cli

import (
	"fmt"
	"time"

	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// A recordProgress shows on a terminal how far a recording is. While a command may
// write there too, it uses the terminal's title, since a line would garble that output.
type recordProgress struct {
	out            output
	sharesTerminal bool
	shown          bool
}

const (
	pushTitle = "\x1b[22;2t"
	setTitle  = "\x1b]2;%s\a"
	popTitle  = "\x1b]2;\a\x1b[23;2t" // a terminal with no stack of titles goes back to its own
)

func (p *recordProgress) update(elapsed time.Duration, samples int64) {
	if p.out.style.Width == 0 {
		return
	}
	message := fmt.Sprintf("Recording: %s, %s", elapsed.Truncate(time.Second), wording.Plural(uint64(samples), "sample"))
	switch {
	case !p.sharesTerminal:
		fmt.Fprint(p.out, clearLine, report.Status(workspace.Progress{Message: message + ". Ctrl-C stops."}, p.out.style))
	case p.shown:
		fmt.Fprintf(p.out, setTitle, message)
	default:
		fmt.Fprint(p.out, pushTitle)
	}
	p.shown = true
}

func (p *recordProgress) stop() {
	if p.shown && p.sharesTerminal {
		fmt.Fprint(p.out, popTitle)
	} else if p.shown {
		fmt.Fprint(p.out, clearLine)
	}
}
