package lsp

import (
	"crypto/rand"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// A progress reports one load. The load does not wait for the client to accept it.
type progress struct {
	server *server
	token  string

	mu           sync.Mutex
	step         workspace.Progress
	sent         time.Time
	begun, ended bool
}

type progressValue struct {
	Kind    string `json:"kind"`
	Title   string `json:"title,omitempty"`
	Message string `json:"message,omitempty"`
}

func (s *server) beginProgress(step workspace.Progress) *progress {
	p := &progress{server: s, token: "hotlens/" + rand.Text(), step: step}
	s.spawnAndWait(unnoticedWait, func() {
		params := &protocol.WorkDoneProgressCreateParams{Token: protocol.String(p.token)}
		if s.call("window/workDoneProgress/create", params, nil) != nil {
			return
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.begun = true
		p.sendStep("begin", "hotlens")
		if p.ended {
			p.send(progressValue{Kind: "end"})
		}
	})
	return p
}

func (p *progress) report(step workspace.Progress) {
	const interval = 100 * time.Millisecond
	p.mu.Lock()
	defer p.mu.Unlock()
	due := step.Message != p.step.Message || time.Since(p.sent) >= interval
	p.step = step
	if p.begun && due {
		p.sendStep("report", "")
	}
}

func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = true
	if p.begun {
		p.send(progressValue{Kind: "end"})
	}
}

// sendStep puts a step's measure into the message: LSP's percentage is of the whole, and must not fall.
func (p *progress) sendStep(kind, title string) {
	message := wording.Label(p.step.Message)
	if p.step.Total > 0 {
		message += " " + wording.Percent(float64(p.step.Done)/float64(p.step.Total))
	}
	p.sent = time.Now()
	p.send(progressValue{Kind: kind, Title: title, Message: message})
}

func (p *progress) send(value progressValue) {
	p.server.notify("$/progress", struct {
		Token string        `json:"token"`
		Value progressValue `json:"value"`
	}{p.token, value})
}
