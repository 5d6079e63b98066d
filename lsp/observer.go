package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Progress implements workspace.Observer.
func (f *folder) Progress(step workspace.Progress) {
	if !f.server.client.progress {
		return
	}
	if f.progress == nil {
		f.progress = f.server.beginProgress(step)
	} else {
		f.progress.report(step)
	}
}

func (f *folder) endProgress() {
	if f.progress != nil {
		f.progress.end()
		f.progress = nil
	}
}

// Loaded implements workspace.Observer.
func (f *folder) Loaded(snapshot *workspace.Snapshot) {
	s := f.server
	defer func() { s.logPanic(recover()) }()
	s.mu.Lock()
	f.loaded = snapshot
	s.mu.Unlock()
	snapshot = f.applySelection()
	if snapshot.Partial {
		s.refresh()
		s.notify("hotlens/didPreview", s.status())
		return
	}
	f.endProgress()
	if !snapshot.Transient() {
		f.reportFailure(cmp.Or(failureOf(snapshot), snapshot.BaseFailure))
	}
	s.announce()
}

// reportFailure shows a failure, unless it has been shown since the last good load.
func (f *folder) reportFailure(failure *problem.Problem) {
	if failure == nil {
		f.reported = nil
	} else if !slices.Contains(f.reported, *failure) {
		f.reported = append(f.reported, *failure)
		f.server.show(protocol.MessageTypeWarning, withCure(*failure))
	}
}

// failureOf returns why a load that had a profile put no count on any line, or nil.
func failureOf(snapshot *workspace.Snapshot) *problem.Problem {
	if failure := snapshot.Cause(); failure != nil && failure.Code != workspace.CodeNoProfile {
		return failure
	}
	return nil
}

// announce tells the client that the counts have changed.
func (s *server) announce() {
	s.refresh()
	now := s.status()
	s.sentWarnings.Store(now.warnings())
	s.notify("hotlens/didReload", now)
}

func (s *server) refresh() {
	s.publishDiagnostics()
	if s.client.refreshLenses {
		s.callIgnoringResult("workspace/codeLens/refresh", nil)
	}
	if s.client.refreshHints {
		s.callIgnoringResult("workspace/inlayHint/refresh", nil)
	}
}
