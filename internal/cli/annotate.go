package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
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
		r.Remarks = workspace.NearbyRemarks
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
