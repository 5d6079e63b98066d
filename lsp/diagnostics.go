package lsp

import (
	"sync"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
)

// diagnostics remembers what the client is showing.
type diagnostics struct {
	mu    sync.Mutex // held while publishing, so that the latest state is sent last
	shown map[string]publication
}

// A publication is what a file's diagnostics were made from.
type publication struct {
	document *document
	snapshot *shownSnapshot
}

// publishDiagnostics brings the client up to date, for the open documents whose folder asks for it.
func (s *server) publishDiagnostics() {
	s.diagnostics.mu.Lock()
	defer s.diagnostics.mu.Unlock()
	state, before, shown := s.state(), s.diagnostics.shown, map[string]publication{}
	if state.wantsDiagnostics() {
		for path, d := range state.documents {
			src := state.source(d.uri)
			if src == nil || !src.wantsDiagnostics() {
				continue
			}
			shown[path] = publication{d, src.shownSnapshot}
			if shown[path] != before[path] {
				s.notify("textDocument/publishDiagnostics", &protocol.PublishDiagnosticsParams{
					URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: src.diagnostics(),
				})
			}
		}
	}
	for path, p := range before {
		if _, ok := shown[path]; !ok {
			s.notify("textDocument/publishDiagnostics", &protocol.PublishDiagnosticsParams{URI: p.document.uri})
		}
	}
	s.diagnostics.shown = shown
}

func (state sessionState) wantsDiagnostics() bool {
	for _, f := range state.folders {
		if f.shown != nil && f.shown.wantsDiagnostics() {
			return true
		}
	}
	return false
}

func (l *shownSnapshot) wantsDiagnostics() bool { return l.wantsHotLines() || l.wantsRemarks() }

func (l *shownSnapshot) wantsHotLines() bool {
	return l.Settings.Diagnostics != nil && *l.Settings.Diagnostics
}

func (s *source) diagnostics() (all []protocol.Diagnostic) {
	if s.wantsHotLines() {
		all = s.hotLines()
	}
	if s.wantsRemarks() {
		all = append(all, s.missedOptimizations()...)
	}
	return all
}

func (s *source) hotLines() []protocol.Diagnostic {
	var hot []protocol.Diagnostic
	for _, l := range s.allLines() {
		if s.Heat.Level(max(l.Weight, l.Own, l.Inclusive)) == 0 {
			continue
		}
		// An empty range at the line's end leaves the code without an underline.
		end := codeRange(s.current.text, l.Line).End
		hot = append(hot, protocol.Diagnostic{
			Range:    protocol.Range{Start: end, End: end},
			Severity: protocol.DiagnosticSeverityHint,
			Source:   protocol.NewOptional("hotlens"),
			Message:  protocol.String(wording.WithFilter(wording.Diagnostic(s.Heat, l), s.Filter)),
		})
	}
	return hot
}
