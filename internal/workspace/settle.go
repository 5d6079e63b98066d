package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
)

// How long files must be left alone before a worse outcome is shown. Until then, their writer may only have paused.
const (
	settleTime           = time.Second
	unfinishedSettleTime = 10 * time.Second // perf writes only when its buffer has filled
)

// The codes of the problems that go away when a writer finishes.
const (
	codeFileChanged = "file-changed"
	codeUnfinished  = "unfinished"
)

// Transient reports whether the load failed on a file that is still being written.
func (s *Snapshot) Transient() bool {
	return s.Failure != nil && slices.Contains([]string{codeFileChanged, codeUnfinished, CodeBeingWritten}, s.Failure.Code)
}

// gracePeriod returns how long to keep the counts of s rather than show next,
// which may have caught a profiler or a build half way. It is 0 if next is no worse than s.
func (s *Snapshot) gracePeriod(next *Snapshot) time.Duration {
	isUnfinished := func(p problem.Problem) bool { return p.Code == codeUnfinished }
	// A file that next did not find may have been made anew since.
	isGone := func(path string) bool {
		now := regular.StampOf(path)
		remade := now != s.stamps[path] && !slices.Contains(next.Profiles, path)
		return filepath.IsAbs(path) && (now == regular.Stamp{} || remade)
	}
	switch {
	case s == nil || !s.placesLines():
		return 0
	case next.Failure != nil && isUnfinished(*next.Failure), next.Failure == nil && slices.ContainsFunc(next.Warnings, isUnfinished):
		return unfinishedSettleTime
	case next.Failure != nil:
		return settleTime
	case !slices.Equal(s.Profiles, next.Profiles) && (slices.ContainsFunc(s.Profiles, isGone) || next.passesOver(s.Profiles)):
		return settleTime // perf renames the last profile before it starts on the next
	}
	return 0
}

// passesOver reports whether one of the profiles is on offer, and newer than those that s shows.
func (s *Snapshot) passesOver(profiles []string) bool {
	for _, offer := range s.Offers {
		if slices.Equal(offer.Paths, s.Profiles) {
			return false
		} else if slices.Equal(offer.Paths, profiles) {
			return true
		}
	}
	return false
}

// settle waits until the files that s was read from have been left alone for a
// while, or another load is wanted. It reports whether s still stands.
func (l *Live) settle(ctx context.Context, s *Snapshot, quiet time.Duration) bool {
	for stamps, stands := s.stamps, true; ; stands = false {
		select {
		case <-ctx.Done():
			return false
		case <-l.wake:
			return false
		case <-time.After(quiet):
		}
		if s.Failure != nil && s.Failure.Code == CodeBeingWritten {
			return true // the user is to hear of a recording while it goes on
		}
		now := map[string]regular.Stamp{}
		for path := range stamps {
			now[path] = regular.StampOf(path)
		}
		if maps.Equal(now, stamps) {
			return stands
		}
		stamps = now
	}
}
