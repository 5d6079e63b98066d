package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/remarks"
)

// folderRemarks are the compiler's remarks for one load of a folder.
type folderRemarks struct {
	loaded *workspace.Snapshot
	found  *remarks.Found     // nil until they have been read
	cancel context.CancelFunc // of the reading
}

// of returns the remarks, if they are those of a load.
func (r folderRemarks) of(loaded *workspace.Snapshot) *remarks.Found {
	if r.loaded != loaded {
		return nil
	}
	return r.found
}

// readRemarks starts to read the remarks of the latest load, whose counts are already being shown.
func (f *folder) readRemarks() {
	s := f.server
	ctx, cancel := context.WithCancel(s.lifetime)
	s.mu.Lock()
	loaded, before := f.loaded, f.remarks
	f.remarks = folderRemarks{loaded: loaded, cancel: cancel}
	s.mu.Unlock()
	if before.cancel != nil {
		before.cancel()
	}
	s.spawn(func() {
		defer cancel()
		defer s.noteWork()
		found := loaded.FindRemarks(ctx, workspace.AllRemarks)
		if found == nil || len(found.Lines)+len(found.Warnings) == 0 || ctx.Err() != nil {
			return
		}
		s.mu.Lock()
		if f.remarks.loaded == loaded {
			f.remarks.found = found
		}
		s.mu.Unlock()
		if f.applySelection(); len(found.Warnings) > 0 {
			s.announce()
		} else {
			s.publishDiagnostics()
		}
	})
}

func (l *shownSnapshot) wantsRemarks() bool {
	return l.Settings.RemarkDiagnostics != nil && *l.Settings.RemarkDiagnostics
}

// missedOptimizations returns a diagnostic for each thing that the compiler failed to do on a hot line.
func (s *source) missedOptimizations() (missed []protocol.Diagnostic) {
	for _, l := range slices.Concat(s.allLines(), s.moved(s.file.Uncounted, 1, s.current.text.Len())) {
		for _, r := range l.CurrentRemarks() {
			if !r.Passed && !r.OnFirst {
				missed = append(missed, protocol.Diagnostic{
					Range:    codeRange(s.current.text, l.Line),
					Severity: protocol.DiagnosticSeverityInformation,
					Source:   protocol.NewOptional("hotlens"),
					Message:  protocol.String(wording.Remark(r)),
				})
			}
		}
	}
	return missed
}
