package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

func (a *app) annotateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "annotate [flags] (--file SRC | --function NAME [--asm]) [--base PROFILE] [PROFILE...]",
		Short: "Show a source file or a function with its counts",
		Example: `  hotlens annotate --file src/parser.c
  hotlens annotate --file parser.c -C 3 perf.data
  hotlens annotate --function Parser::next
  hotlens annotate --function Parser::next --asm
  hotlens annotate --file parser.c --base perf.data.old`,
	}
	var in inputFlags
	in.addProfileFlags(command)
	var base baseFlags
	base.add(command)
	asJSON := addJSONFlag(command)
	name := command.Flags().StringP("file", "f", "", "the source file `SRC`: its path, or the end of it")
	function := command.Flags().String("function", "", "show only the function with this `NAME`")
	var asm assemblyFlags
	asm.add(command)
	var around count
	command.Flags().VarP(&around, "context", "C", "show only what ran, and N lines around it")
	command.PreRunE = func(*cobra.Command, []string) error {
		if *name == "" && *function == "" {
			return errors.New("annotate needs --file or --function")
		}
		return asm.check(command)
	}
	command.RunE = runE(func(ctx context.Context, profiles []string) error {
		r, err := a.request(&in, profiles)
		if err != nil {
			return err
		}
		base.apply(&r)
		if !command.Flags().Changed("context") {
			around = report.WholeFile
		}
		return a.loadAndWrite(ctx, r, func(s *workspace.Snapshot) error {
			if asm.wanted {
				return a.writeAssembly(ctx, r, s, assemblyView{*function, *name, asm.syntax, int(around), *asJSON})
			}
			f, spans, err := findSource(s, *name, *function)
			excerpt := report.Excerpt{Spans: spans, Context: int(around), WithBase: len(base.profiles) > 0}
			if err != nil {
				return err
			}
			defer func() { s.Warnings = warningsAbout(s, f) }()
			switch {
			case *asJSON:
				return report.AnnotateJSON(a.stdout, s, f, excerpt)
			case f.Source == nil:
				return takeMissingSourceWarning(s, f)
			case s.Heat.Cost == heat.Own && !f.IsOwn && len(f.Lines) > 0: // a library's lines have no own cost
				s.Heat = s.Heat.WithCost(heat.Self)
			}
			return report.Annotate(a.stdout, s, f, excerpt, a.stdout.style)
		})
	})
	return command
}

// findSource returns the file to annotate and the lines of the function in it. One of the names may be "".
func findSource(s *workspace.Snapshot, file, function string) (f *heat.File, spans []report.Span, err error) {
	if file != "" {
		f, err = findFile(s, file)
	}
	if function == "" || err != nil {
		return f, nil, err
	}
	return findFunction(s, function, f)
}

// findFile returns the file that name leads to, or else the one whose path ends in
// name. For a file on disk that has no counts, it adds a warning to s.
func findFile(s *workspace.Snapshot, name string) (*heat.File, error) {
	path := absolute(s.Root, name)
	if f := s.File(path); f != nil {
		return f, nil
	}
	if _, err := os.Stat(path); err == nil {
		return fileOnDisk(s, path)
	}
	matches := pathsEndingIn(s.Heat, name)
	switch len(matches) {
	case 0:
		return nil, problem.Problem{
			Message: fmt.Sprintf("%s is neither a file nor the end of a path that has counts", name),
			Cure:    suggestOtherFiles(s.Heat, name),
		}
	case 1:
		return s.Heat.Files[matches[0]], nil
	}
	return nil, problem.Problem{
		Message: fmt.Sprintf("%s could be %s", name, alternatives(matches)),
		Cure:    "Give more of its path.",
	}
}

func fileOnDisk(s *workspace.Snapshot, path string) (*heat.File, error) {
	// Hard links and file systems that ignore case give one file several names.
	info, _ := os.Stat(path)
	for _, f := range s.Heat.Files {
		if other, err := os.Stat(f.Path); err == nil && os.SameFile(info, other) {
			return f, nil
		}
	}
	content, err := regular.ReadString(path, linemap.MaxSize)
	if err != nil {
		return nil, problem.Problem{Message: err.Error(), Cure: "Give --file a source file."}
	}
	s.Warnings = append(slices.Clip(s.Warnings), problem.Problem{
		Code: "file-not-profiled", Path: path,
		Message: "the profile has no counts for " + path,
		Cure:    suggestOtherFiles(s.Heat, path),
	})
	return &heat.File{Path: path, Found: true, Source: linemap.OfSource(path, content)}, nil
}

// pathsEndingIn returns the paths in h whose last elements are those of name.
func pathsEndingIn(h *heat.Heat, name string) []string {
	suffix := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Clean(name)), "/")
	var paths []string
	for path := range h.Files {
		if strings.HasSuffix("/"+filepath.ToSlash(path), suffix) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// suggestOtherFiles is the cure for a name that has no counts.
func suggestOtherFiles(h *heat.Heat, name string) string {
	if sameName := pathsEndingIn(h, filepath.Base(name)); len(sameName) > 0 {
		return fmt.Sprintf("The counts are for %s. Name that, or use --source-map if it is the same file.", alternatives(sameName))
	}
	if hottest := h.RankedLines(1); len(hottest) > 0 {
		return fmt.Sprintf("The hottest line is in %s; hotlens report lists more.", hottest[0].Path)
	}
	return "No file has counts; hotlens doctor says why."
}

func alternatives(paths []string) string {
	const maxAlternatives = 5 // more would bury the message
	if len(paths) > maxAlternatives {
		paths = append(paths[:maxAlternatives:maxAlternatives], fmt.Sprintf("one of %d more", len(paths)-maxAlternatives))
	}
	return strings.Join(paths, " or ")
}

// takeMissingSourceWarning removes from s the warning that f's source was not found, and returns it.
func takeMissingSourceWarning(s *workspace.Snapshot, f *heat.File) problem.Problem {
	i := slices.IndexFunc(s.Warnings, func(w problem.Problem) bool { return w.Path == f.Path })
	if i < 0 {
		return problem.Problem{Message: f.Path + " was not found", Cure: "Say where the sources are with --source-map FROM=TO."}
	}
	missing := s.Warnings[i]
	s.Warnings = slices.Concat(s.Warnings[:i], s.Warnings[i+1:])
	return missing
}
