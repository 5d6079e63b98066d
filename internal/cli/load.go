package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

// load returns a snapshot whose heat is in the lines of the files as they are on disk.
func (a *app) load(ctx context.Context, r workspace.Request) *workspace.Snapshot {
	pace := startPacer(&r)
	if slices.Contains(slices.Concat(r.Settings.Profiles, r.BaseProfiles), workspace.StandardInput) {
		content, discard, err := a.spoolStdin()
		if err != nil {
			return &workspace.Snapshot{Root: r.Root, Failure: new(problem.From(err))}
		}
		defer discard()
		r.Stdin = content
	}
	progress := startProgress(a.stderr)
	defer progress.stop()
	r.Progress = progress.update
	s := new(*workspace.Load(ctx, r, nil))
	if s.Heat == nil {
		return s
	}
	query, _ := workspace.QueryOf(s.Settings) // the flags and the settings file have been checked
	s = s.Query(query)
	if s.NoMatch != nil {
		s.Failure, s.Warnings = s.NoMatch, s.Warnings[1:]
	}
	pace.sparingly(func() { s = s.WithRemarks(s.FindRemarks(ctx, r.Remarks)) })
	s.Heat = s.Heat.Follow(func(f *heat.File) *linemap.Text { return textOnDisk(f.Path, f.Source) })
	return s
}

// textOnDisk returns a source file's text if that is no longer the given one, or else nil.
func textOnDisk(path string, text *linemap.Text) *linemap.Text {
	if text == nil || regular.Holds(path, text.String()) {
		return nil
	}
	content, err := regular.ReadString(path, linemap.MaxSize)
	if err != nil {
		return nil
	}
	return linemap.OfSource(path, content)
}

// loadAndWrite writes the result of a load and then its warnings, which a long
// result would otherwise scroll out of sight.
func (a *app) loadAndWrite(ctx context.Context, r workspace.Request, write func(*workspace.Snapshot) error) error {
	s := a.load(ctx, r)
	if s.Failure != nil {
		return errors.Join(a.warn(warningsFor(s)), relative(s.Root, *s.Failure))
	}
	err := write(s) // which may leave out some warnings
	return errors.Join(err, a.warn(warningsFor(s)))
}

func (a *app) warn(warnings []problem.Problem) error {
	return report.Warnings(a.stderr, warnings, a.stderr.style)
}
