package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/profile"
)

// defaultPlacesAtOnce is how many places, over all the profiles of a sum, stay in memory with their
// records: about 100 MB. A build with an instrumented compiler leaves a profile for each of thousands of runs.
const defaultPlacesAtOnce = 400_000

// A profileFile is a profile and where it came from.
type profileFile struct {
	*profile.Profile
	source   profileSource
	path     string // the source's name
	digest   string // "" if there is no history to look it up in
	modified time.Time
	basis    profile.Basis // of the series that is shown
	series   int           // the index of the one that is shown
	evicted  bool          // its records were freed, and are read again when their turn comes

	binaryPatterns []string // those that it is read with
	stackBinaries  []string // those that its stacks were worked out with
}

// A profileSet is the profiles that are added up.
type profileSet struct {
	files   []*profileFile
	metric  string   // the chosen one
	metrics []string // all that they offer
}

// loadNamed loads the profiles that paths, globs and URLs name.
func (l *loader) loadNamed(patterns, binaries []string, metric string) (*Snapshot, error) {
	patterns, piped := l.splitStdin(patterns)
	patterns, urls := splitURLs(patterns, l.revisionSetting(), l.fetched)
	urls = append(urls, piped...)
	paths, unmatched := discover.Expand(l.Root, patterns)
	var missing []problem.Problem
	for _, pattern := range unmatched {
		path := discover.Absolute(l.Root, pattern)
		l.stamps.Note(path)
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
	s, err := l.loadProfiles(append(localFiles(paths), urls...), binaries, metric)
	s.Warnings = append(missing, s.Warnings...)
	return s, err
}

// readProfiles reads as many profiles at a time as there are processors.
// An empty one among others, as an idle process leaves, is only a warning.
func (l *loader) readProfiles(sources []profileSource, binaryPatterns []string) (files []*profileFile, warnings problem.List, err error) {
	type outcome struct {
		file *profileFile
		err  error
	}
	read := func(source profileSource) (o outcome) {
		o.file, o.err = l.readFinished(source, binaryPatterns)
		return o
	}
	var empty []problem.Problem
	places := 0
	for batch := range slices.Chunk(sources, parallel.Processors()) {
		l.progress(len(files)+len(empty), len(sources), "Reading %s", filepath.Base(batch[0].name()))
		for _, o := range parallel.Map(batch, read) {
			if o.err != nil && slices.Contains([]string{codeEmptyProfile, codeUnfinished, CodeBeingWritten}, problem.From(o.err).Code) {
				empty = append(empty, problem.From(o.err))
				continue
			} else if o.err != nil {
				return nil, warnings, o.err
			}
			file := o.file
			places += len(file.Places)
			if places > cmp.Or(l.placesAtOnce, defaultPlacesAtOnce) && len(files) > 0 && file.source.isFile() {
				file.evict()
			}
			files = append(files, file)
			if u, ok := file.source.(*profileURL); ok {
				warnings.Add(u.describe(file.Profile)...)
			}
			for _, w := range file.Warnings {
				warnings.Add(problem.Problem{Code: w.Code, Path: file.path, Message: file.path + ": " + w.Message, Cure: w.Cure})
			}
		}
	}
	if len(files) == 0 {
		return nil, nil, empty[0]
	}
	return files, append(warnings, empty...), nil
}

func (l *loader) readProfile(source profileSource, binaryPatterns []string) (*profileFile, error) {
	if read, ok := source.(*alreadyRead); ok && read.file != nil {
		file := read.file
		read.file = nil
		return file, nil
	}
	file := &profileFile{source: source, path: source.name(), binaryPatterns: binaryPatterns}
	err := source.read(l.ctx, l.stamps, func(content *io.SectionReader, modified time.Time) (err error) {
		file.modified = modified
		if err = l.readWithStacks(file, content); err != nil {
			return unreadableProfile(file.path, err)
		}
		l.splitArchives(file.Profile, file.path)
		return nil
	})
	return file, err
}

// evict keeps of a profile only what it takes to choose a metric.
func (f *profileFile) evict() {
	kept := &profile.Profile{Format: f.Format, Warnings: f.Warnings, Modules: f.Modules, Elapsed: f.Elapsed, SourceBuildIDs: f.SourceBuildIDs, Revisions: f.Revisions}
	for _, s := range f.Series {
		kept.Series = append(kept.Series, &profile.Series{Metric: s.Metric, Basis: s.Basis, Method: s.Method, Unit: s.Unit})
	}
	f.Profile, f.evicted = kept, true
}

// recordingOf returns the records of a profile's chosen series.
func (l *loader) recordingOf(file *profileFile) (*attribute.Recording, error) {
	p := file.Profile
	if file.evicted {
		again, err := l.readProfile(file.source, file.binaryPatterns)
		if err := cmp.Or(l.checkUnchanged([]string{file.path}), err); err != nil {
			return nil, err
		}
		p, again.Lines = again.Profile, nil // mapping its text lines to source would take as much memory again
		// Its series may have been converted to the unit of the other profiles since the first reading.
		if series := p.Series[file.series]; series.Unit != file.Series[file.series].Unit {
			useFinestUnit(series)
		}
	}
	return attribute.NewRecording(file.path, p, p.Series[file.series]), nil
}

// dropRecords frees what only the join needed.
func (p profileSet) dropRecords(keepPlaces bool) {
	for _, file := range p.files {
		file.Series = nil
		if !keepPlaces || file.Lines == nil {
			file.Places = nil
		}
	}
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
