package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/fspath"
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
	defer s.noteWork()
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
		f.reportFailure(failureOf(snapshot))
	}
	s.announce()
	f.readRemarks()
}

// reportFailure shows a failure, unless it has been shown since the last good load.
func (f *folder) reportFailure(failure *problem.Problem) {
	if failure == nil {
		f.reported = nil
	} else if !slices.Contains(f.reported, *failure) {
		f.reported = append(f.reported, *failure)
		f.server.warn(*failure)
	}
}

// warn shows a problem, unless the client shows the messages in the status, which has it too.
func (s *server) warn(p problem.Problem) {
	if !s.client.showsMessages {
		s.show(protocol.MessageTypeWarning, withCure(p))
	}
}

// failureOf returns why a load that had a finished profile put no count on the user's lines, or could not use its baseline.
func failureOf(snapshot *workspace.Snapshot) *problem.Problem {
	cause := snapshot.Cause()
	if !snapshot.Filter.IsZero() { // the filter may be why there are no counts
		cause = snapshot.Failure
	} else if cause == nil && snapshot.Heat != nil && !snapshot.Heat.HasOwn() {
		_, cause = warningAbout(snapshot, func(binary string) bool { return fspath.Holds(snapshot.Root, binary) })
	}
	for _, failure := range []*problem.Problem{cause, snapshot.BaseFailure} {
		if failure != nil && failure.Code != workspace.CodeNoProfile && failure.Code != workspace.CodeBeingWritten && !snapshot.Transient() {
			return failure
		}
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
