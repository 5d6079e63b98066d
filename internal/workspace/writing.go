package workspace

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/profile"
)

// CodeBeingWritten is the code of a Failure that is no fault: the profiler is still at work.
const CodeBeingWritten = "being-written"

// writerPoll is how often to look whether a profiler has finished, since closing a file raises no event.
const writerPoll = 500 * time.Millisecond

// readFinished is readProfile, except that an editor waits for a profile whose writer is at work.
// A file that is open for writing is still used if it has stopped growing and reads well, as a service
// may never close it. perf.data is not even tried: perf closes it when done, and may pause for long.
func (l *loader) readFinished(source profileSource, binaryPatterns []string) (*profileFile, error) {
	path := source.name()
	if !l.live || !source.isFile() {
		return l.readProfile(source, binaryPatterns)
	}
	l.stamps.Note(path)
	if l.growing.mayRead(path, time.Now()) {
		if !regular.HasWriter(path) {
			return l.readProfile(source, binaryPatterns)
		} else if !isPerfData(path) {
			if file, err := l.readProfile(source, binaryPatterns); err == nil || isCancelled(err) {
				return file, err
			}
		}
	}
	return nil, problem.Problem{Code: CodeBeingWritten, Path: path, Message: path + " is still being written", Cure: "Its counts will show when it is complete."}
}

func isPerfData(path string) bool {
	head, _ := regular.ReadHead(path, make([]byte, profile.HeadSize)) // the format shows in whatever could be read
	format, _ := profile.Detect(head)
	return format == profile.PerfData
}

// noteAwaited takes the profiles that are being written out of the warnings, and keeps their paths.
func (s *Snapshot) noteAwaited() {
	s.awaited = nil
	if s.Failure != nil && s.Failure.Code == CodeBeingWritten {
		s.awaited = []string{s.Failure.Path}
	}
	s.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(w problem.Problem) bool {
		if w.Code == CodeBeingWritten {
			s.awaited = append(s.awaited, w.Path)
		}
		return w.Code == CodeBeingWritten
	})
}

// loadIfWritten asks for a load if a profile that the last one could not use has been closed since, or has stopped growing.
func (l *Live) loadIfWritten(now time.Time) {
	l.mu.Lock()
	growing := l.request.growing
	l.mu.Unlock()
	s := l.Snapshot()
	if s == nil || l.Loading() || !slices.ContainsFunc(s.awaited, func(path string) bool { return growing.isDue(path, now) }) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.demand(false)
}

// markIfDeleted makes the counts that a failed load has kept stale if their profile no longer exists.
// While another is being written it does not, since perf renames the last profile to make room.
func (s *Snapshot) markIfDeleted() {
	i := slices.IndexFunc(s.Profiles, func(path string) bool { return filepath.IsAbs(path) && regular.StampOf(path) == regular.Stamp{} })
	if i < 0 || s.Heat == nil || s.Transient() {
		return
	}
	s.Heat, s.programs, s.Deleted = s.Heat.AllStale(), nil, s.Profiles[i]
}
