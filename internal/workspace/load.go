package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/cache"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
)

// A loader is what the steps of one load share.
type loader struct {
	Request
	ctx      context.Context
	previous *Snapshot
	finder   *discover.Finder
	store    *history.Store
	stamps   map[string]regular.Stamp // of the files that were looked at, before they were read
	opened   map[string]*binary
}

// Load reads the profiles and binaries that a request names, or that it finds.
//
// It never returns nil. If there are no counts, the snapshot has a Failure and
// keeps those of previous, which may be nil. If ctx ends, discard the snapshot.
func Load(ctx context.Context, r Request, previous *Snapshot) *Snapshot {
	l := newLoader(ctx, r, previous)
	defer l.closeExcept(nil)
	s := &Snapshot{}
	err := guarded(l.Root, func() (err error) {
		s, err = l.load()
		return err
	})
	if err == nil {
		err = l.checkUnchanged(s.Inputs)
	}
	if err != nil {
		s = l.previous.failedWith(problem.From(err), s)
		if s.Heat != nil && l.anyReplaced(s.programs) {
			s.Heat, s.programs = s.Heat.AllStale(), nil
		}
	} else {
		s.memory = l.store.Commit()
	}
	s.Root, s.Settings = l.Root, l.Settings
	s.Inputs, s.stamps = slices.Sorted(maps.Keys(l.stamps)), l.stamps
	if l.finder != nil {
		s.Folders = l.finder.Folders()
		s.Warnings = append(s.Warnings, l.finder.Warnings()...)
	}
	if failure := s.Failure; failure != nil { // say it once
		s.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(w problem.Problem) bool {
			return w.Code == failure.Code && w.Path == failure.Path
		})
	}
	return s
}

func newLoader(ctx context.Context, r Request, previous *Snapshot) *loader {
	l := &loader{
		Request: r, ctx: ctx, previous: cmp.Or(previous, &Snapshot{}),
		stamps: map[string]regular.Stamp{}, opened: map[string]*binary{},
	}
	if r.CacheDir != "" || r.live {
		l.store = history.Open(cache.Open(r.CacheDir), l.previous.memory)
	}
	return l
}

// load returns a snapshot even with an error, to say what was found.
func (l *loader) load() (*Snapshot, error) {
	warnings, err := l.configure()
	if err != nil {
		return &Snapshot{}, err
	}
	var s *Snapshot
	if len(l.Settings.Profiles) > 0 {
		s, err = l.loadNamed(l.Settings.Profiles, l.Settings.Binaries, l.Settings.Metric)
		if l.live {
			s.Offers = l.offers()
		}
	} else {
		s, err = l.loadNewest()
	}
	s.Warnings = append(warnings, s.Warnings...)
	if err == nil && !s.placesLines() && l.previous.placesLines() && s.blocker() != nil {
		err = *s.blocker()
	}
	if err == nil {
		err = l.addBaseline(s)
	}
	return s, err
}

// configure lays the request's settings over the folder's own, and prepares the search for files.
func (l *loader) configure() ([]problem.Problem, error) {
	l.note(filepath.Join(l.Root, config.FileName))
	own, warnings, err := config.Read(l.Root)
	if err != nil {
		return nil, err
	}
	l.Settings = l.Settings.Over(own)
	l.finder = discover.New(l.ctx, l.Root, discover.Options{
		SourceMap: l.Settings.SourceMap, Debuginfod: l.Settings.Debuginfod, CacheDir: l.CacheDir,
	})
	return warnings, nil
}

func (l *loader) progress(done, total int, format string, args ...any) {
	if l.Progress != nil {
		l.Progress(Progress{Message: fmt.Sprintf(format, args...), Done: done, Total: total})
	}
}

// note records that the load depends on a file. Call it before reading the file.
func (l *loader) note(path string) regular.Stamp {
	stamp, ok := l.stamps[path]
	if !ok {
		stamp = regular.StampOf(path)
		l.stamps[path] = stamp
	}
	return stamp
}

// checkUnchanged fails if one of the files was written while the load read it.
func (l *loader) checkUnchanged(paths []string) error {
	for _, path := range paths {
		before, after := l.stamps[path], regular.StampOf(path)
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

// failedWith returns a snapshot that keeps the counts of s, with what a failed attempt found.
func (s *Snapshot) failedWith(failure problem.Problem, attempt *Snapshot) *Snapshot {
	kept := *attempt
	kept.Profile, kept.Heat = nil, nil
	if s.Heat != nil && !s.Partial {
		kept = *s
		kept.Offers, kept.Warnings = attempt.Offers, attempt.Warnings
		if len(attempt.Modules) > 0 {
			kept.Modules = attempt.Modules
		}
	}
	kept.Failure, kept.memory = &failure, s.memory
	return &kept
}

// placesLines reports whether the snapshot has a count on any line.
func (s *Snapshot) placesLines() bool {
	return s.Heat != nil && s.Heat.UnattributedTotal() < s.Heat.Total
}

// blocker returns the first warning that explains why a binary gave no lines, or nil.
func (s *Snapshot) blocker() *problem.Problem {
	for i, warning := range s.Warnings {
		switch warning.Code {
		case codeBinaryMissing, codeBinaryUnreadable, codeMismatch, codeNoDebugInfo, codeBoltInputMissing, codeNoBAT, problem.CodeInternal:
			return &s.Warnings[i]
		}
	}
	return nil
}

func isCancelled(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
