package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

const (
	progressDelay    = 500 * time.Millisecond // a shorter load shows nothing
	progressInterval = 100 * time.Millisecond
	// Off a terminal each step takes a line of a log, so only a much longer load is worth it.
	logDelay  = 5 * time.Second
	clearLine = "\r\x1b[K"
)

// A progress shows the latest step of a load, once the load has proved long. schollz/progressbar
// has neither the delay nor a mode for logs, so it would replace only the drawing of the bar.
type progress struct {
	out output

	mu            sync.Mutex
	timer         *time.Timer
	latest, shown workspace.Progress
	stopped       bool
}

func startProgress(out output) *progress {
	p := &progress{out: out, latest: workspace.Progress{Message: "Loading"}}
	delay := progressDelay
	if out.style.Width == 0 {
		delay = logDelay
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(delay, p.draw)
	return p
}

func (p *progress) update(step workspace.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = step
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	if p.out.style.Width > 0 && p.latest != p.shown {
		fmt.Fprint(p.out, clearLine, report.Status(p.latest, p.out.style))
	} else if p.latest.Message != p.shown.Message {
		fmt.Fprintln(p.out, report.Status(p.latest, p.out.style))
	}
	p.shown = p.latest
	p.timer.Reset(progressInterval)
}

// stop leaves the terminal as it was.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.timer.Stop()
	if p.out.style.Width > 0 && p.shown != (workspace.Progress{}) {
		fmt.Fprint(p.out, clearLine)
	}
}
