package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/cache"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/internal/workspace/remarks"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

// A loader is the request and the services that the steps of a load use. It holds
// none of their results: each step takes values and returns new ones.
type loader struct {
	Request
	ctx      context.Context
	previous *Snapshot
	finder   *discover.Finder
	store    *history.Store
	stamps   *regular.Stamps // of the files that the load depends on
	storeMu  *sync.Mutex     // guards store while profiles are read side by side

	isBaseline bool
}

// newLoader lays the request's settings over the folder's own, and returns what is wrong with those.
// The loader is usable even with an error.
func newLoader(ctx context.Context, r Request, previous *Snapshot) (*loader, []problem.Problem, error) {
	l := &loader{Request: r, ctx: ctx, previous: cmp.Or(previous, &Snapshot{}), stamps: &regular.Stamps{}, storeMu: &sync.Mutex{}}
	if r.CacheDir != "" {
		l.ctx = objfile.WithStore(ctx, cache.Open(r.CacheDir).Sections())
	}
	if l.fetched == nil {
		l.fetched = remote.NewProfiles(ctx)
	}
	if (r.CacheDir != "" || r.live) && !r.ByAddress {
		l.store = history.Open(cache.Open(r.CacheDir), l.previous.memory)
	}
	l.stamps.Note(filepath.Join(l.Root, config.FileName))
	own, warnings, err := config.Read(l.Root)
	if l.Settings.Untrusted {
		var ignored []problem.Problem
		own, ignored = own.WithoutPaths(l.Root)
		warnings = append(warnings, ignored...)
	}
	if err == nil {
		l.Settings = l.Settings.Over(own)
	}
	l.finder = discover.New(ctx, l.Root, discover.Options{
		SourceMap: l.Settings.SourceMap, Debuginfod: l.Settings.Debuginfod, CacheDir: l.CacheDir,
	})
	return l, warnings, err
}

func (l *loader) newBinarySet(patterns []string) (*binaries.Set, error) {
	options := binaries.Options{Root: l.Root, Finder: l.finder, Store: l.store, Stamps: l.stamps, Progress: l.progress}
	return binaries.NewSet(l.ctx, options, patterns)
}

// Load reads the profiles and binaries that a request names, or that it finds.
//
// It never returns nil. If there are no counts, the snapshot has a Failure and
// keeps those of previous, which may be nil. If ctx ends, discard the snapshot.
func Load(ctx context.Context, r Request, previous *Snapshot) *Snapshot {
	l, warnings, err := newLoader(ctx, r, previous)
	s := &Snapshot{}
	if err == nil {
		err = problem.Guard(l.Root, func() (err error) {
			s, err = l.load()
			s.Warnings = append(warnings, s.Warnings...)
			return err
		})
	}
	if err == nil {
		err = l.checkUnchanged(s.Inputs)
	}
	if err != nil {
		s = l.previous.failedWith(problem.From(err), s)
		if s.Heat != nil && l.anyReplaced(s.programs) {
			s.Heat, s.programs = s.Heat.AllStale(), nil
		}
		s.markIfDeleted()
	} else {
		s.memory = l.store.Commit()
		s.byAddress = &addressLoad{fetched: l.fetched}
	}
	s.Root, s.Settings, s.countsOnly = l.Root, l.Settings, l.CountsOnly
	s.stamps, s.Folders = l.stamps.All(), l.finder.Folders()
	s.records, s.listed = l.finder.Listed(remarks.IsRecord)
	s.Inputs = slices.Sorted(maps.Keys(s.stamps))
	s.Warnings = append(s.Warnings, l.finder.Warnings()...)
	s.noteAwaited()
	if failure := s.Failure; failure != nil { // say it once
		s.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(w problem.Problem) bool {
			return w.Code == failure.Code && w.Path == failure.Path
		})
	}
	return s
}

// load returns a snapshot even with an error, to say what was found.
func (l *loader) load() (s *Snapshot, err error) {
	if len(l.Settings.Profiles) > 0 {
		s, err = l.loadNamed(l.Settings.Profiles, l.Settings.Binaries, l.Settings.Metric)
		if l.live {
			s.Offers = l.offers()
		}
	} else {
		s, err = l.loadNewest()
	}
	if err == nil && s.Cause() != nil && l.previous.placesLines() {
		err = *s.Cause()
	}
	if err == nil {
		l.addTimings(s)
		err = l.addBaseline(s)
	}
	return s, err
}

func (l *loader) progress(done, total int, format string, args ...any) {
	if l.Progress != nil {
		l.Progress(Progress{Message: fmt.Sprintf(format, args...), Done: done, Total: total})
	}
}

func (l *loader) enter(phase Phase) {
	if l.Entering != nil {
		l.Entering(phase)
	}
}

// checkUnchanged fails if one of the files was written while the load read it.
func (l *loader) checkUnchanged(paths []string) error {
	for _, path := range paths {
		before, after := l.stamps.Note(path), regular.StampOf(path)
		before.Changed, after.Changed = 0, 0 // perf links binaries into its cache, which changes nothing else
		if before != after {
			return problem.Problem{
				Code: codeFileChanged, Path: path,
				Message: path + " changed while it was being read",
				Cure:    "Try again when the program that writes it has finished.",
			}
		}
	}
	return l.ctx.Err()
}

// failedWith returns a snapshot that keeps the counts of s, with what the failed load found.
func (s *Snapshot) failedWith(failure problem.Problem, failed *Snapshot) *Snapshot {
	kept := *failed
	kept.Profile, kept.Heat = nil, nil
	if s.Heat != nil && !s.Partial {
		kept = *s
		kept.Offers, kept.Warnings = failed.Offers, failed.Warnings
		if len(failed.Modules) > 0 {
			kept.Modules = failed.Modules
		}
	}
	kept.Failure, kept.Deleted, kept.memory = &failure, "", s.memory
	return &kept
}

// placesLines reports whether the snapshot has a count on any line.
func (s *Snapshot) placesLines() bool {
	return s.Heat != nil && s.Heat.UnattributedTotal() < s.Heat.Total
}

func isCancelled(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
