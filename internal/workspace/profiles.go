package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/internal/workspace/remote"
	"github.com/hotlens/hotlens/profile"
)

// A profileFile is a profile and where it came from.
type profileFile struct {
	*profile.Profile
	path     string // or URL
	digest   string // "" if there is no history to look it up in
	modified time.Time
	series   int  // the index of the one that is shown
	shelved  bool // its records were let go, and are read again when their turn comes
}

// loadNamed loads the profiles that paths, globs and URLs name.
func (l *loader) loadNamed(patterns, binaries []string, metric string) (*Snapshot, error) {
	urls := slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return !remote.IsURL(p) })
	paths, unmatched := discover.Expand(l.Root, slices.DeleteFunc(slices.Clone(patterns), remote.IsURL))
	var missing []problem.Problem
	for _, pattern := range unmatched {
		path := discover.Absolute(l.Root, pattern)
		l.note(path)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrPermission) {
			missing = append(missing, problem.From(unreadableProfile(path, err)))
			continue
		}
		missing = append(missing, problem.Problem{
			Code: "profile-missing", Path: path,
			Message: path + ": no such profile",
			Cure:    "Record it, or correct the path.",
		})
	}
	if len(missing) > 0 && (len(paths)+len(urls) == 0 || !l.live) {
		return &Snapshot{}, missing[0]
	}
	s, err := l.loadFiles(append(paths, urls...), binaries, metric)
	s.Warnings = append(missing, s.Warnings...)
	return s, err
}

// readProfiles reads profiles. An empty one among others, as an idle process leaves, is only a warning.
func (a *attempt) readProfiles(paths []string) error {
	var empty []problem.Problem
	places := 0
	for file, err := range a.readEach(paths) {
		if err != nil && slices.Contains([]string{codeEmptyProfile, codeUnfinished}, problem.From(err).Code) {
			empty = append(empty, problem.From(err))
			continue
		} else if err != nil {
			return err
		}
		places += len(file.Places)
		if places > cmp.Or(a.placesAtOnce, defaultPlacesAtOnce) && len(a.files) > 0 && !remote.IsURL(file.path) {
			file.shelve()
		}
		a.files = append(a.files, file)
		for _, w := range file.Warnings {
			a.warn(problem.Problem{Code: w.Code, Path: file.path, Message: file.path + ": " + w.Message, Cure: w.Cure})
		}
	}
	if len(a.files) == 0 {
		return empty[0]
	}
	a.snapshot.Warnings = append(a.snapshot.Warnings, empty...)
	return nil
}

// readEach yields the profiles in order, having read as many at a time as there are processors.
func (l *loader) readEach(paths []string) iter.Seq2[*profileFile, error] {
	type outcome struct {
		file *profileFile
		err  error
	}
	read := func(path string) (o outcome) {
		o.file, o.err = l.readProfile(path)
		return o
	}
	return func(yield func(*profileFile, error) bool) {
		done := 0
		for batch := range slices.Chunk(paths, parallel.Processors()) {
			l.progress(done, len(paths), "Reading %s", filepath.Base(batch[0]))
			for _, path := range batch {
				if !remote.IsURL(path) {
					l.note(path) // now, since only a second note is safe in parallel
				}
			}
			for _, o := range parallel.Map(batch, read) {
				done++
				if !yield(o.file, o.err) {
					return
				}
			}
		}
	}
}

func (l *loader) readProfile(path string) (*profileFile, error) {
	file := &profileFile{path: path, modified: time.Now()}
	var content *io.SectionReader
	if remote.IsURL(path) {
		data, err := remote.Get(l.ctx, path)
		if err != nil {
			return nil, err
		}
		content = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	} else {
		stamp := l.note(path)
		f, err := regular.Open(path)
		if err != nil {
			return nil, unreadableProfile(path, err)
		}
		defer f.Close()
		content, file.modified = io.NewSectionReader(f, 0, stamp.Size), stamp.Time()
	}
	var err error
	if file.Profile, err = profile.Read(l.ctx, content, content.Size()); err == nil && l.store != nil {
		file.digest, err = history.Digest(content)
	}
	if err != nil {
		return nil, unreadableProfile(path, err)
	}
	return file, nil
}

func unreadableProfile(path string, err error) error {
	if isCancelled(err) {
		return err
	}
	p := problem.Problem{Code: "profile-unreadable", Path: path, Cure: "Check the path and the file's permissions."}
	if bad, ok := errors.AsType[*profile.Error](err); ok {
		p.Code, p.Cure = "profile-invalid", bad.Cure
		if bad.Unfinished {
			p.Code = codeUnfinished
		} else if bad.Empty {
			p.Code = codeEmptyProfile
		}
	} else if errors.Is(err, fs.ErrPermission) {
		p.Cure = "Make it readable. After sudo perf record, take it over with sudo chown."
	} else if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		p.Cure = "Save the profile to a file, and name that."
		if info.IsDir() {
			p.Cure = "Name a profile in it. If perf record --threads wrote it, save the output of perf script --show-mmap-events and name that."
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	p.Message = fmt.Sprintf("%s: %v", path, err)
	return p
}
