package cli

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/export"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

type exportWriter func(io.Writer, *workspace.Snapshot) error

func exportFormats() map[string]exportWriter {
	return map[string]exportWriter{"html": export.HTML, "pprof": export.Pprof, "folded": export.Folded}
}

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export [flags] --format html|pprof|folded -o FILE [PROFILE...]",
		Short: "Write a flame graph page, a pprof profile or folded stacks",
		Long: `Write the profile's stacks, with inlined calls, for a browser or another tool.

  html    one page with a flame graph and your annotated source; it needs no network
  pprof   a symbolized profile, which go tool pprof reads without the binary
  folded  a line for each stack: root;caller;leaf WEIGHT`,
		Example: `  hotlens export --format html -o profile.html
  hotlens export --format pprof --thread worker -o worker.pb.gz perf.data
  hotlens export --format folded -o - | grep malloc`,
	}
	var in inputFlags
	in.addProfileFlags(command)
	format := command.Flags().String("format", "", "the `FORMAT` to write: html, pprof or folded")
	path := command.Flags().StringP("output", "o", "", "the `FILE` to write, or - for standard output")
	_ = command.RegisterFlagCompletionFunc("format", // it fails only for an unknown flag
		cobra.FixedCompletions(slices.Sorted(maps.Keys(exportFormats())), cobra.ShellCompDirectiveNoFileComp))
	command.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case exportFormats()[*format] == nil:
			return errors.New("export needs --format html, pprof or folded")
		case *path == "":
			return errors.New("export needs -o FILE, or -o - for standard output")
		}
		return nil
	}
	command.RunE = runE(func(ctx context.Context, profiles []string) error {
		r, err := a.request(&in, profiles)
		if err != nil {
			return err
		}
		r.Settings.Baseline = config.NoBaseline
		return a.loadAndWrite(ctx, r, func(s *workspace.Snapshot) error {
			if *path == "-" {
				return exportFormats()[*format](a.stdout, s)
			}
			return exportToFile(*path, s, exportFormats()[*format])
		})
	})
	return command
}

func exportToFile(path string, s *workspace.Snapshot, write exportWriter) error {
	if existing, err := os.Stat(path); err == nil {
		for _, input := range s.Inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(existing, info) {
				return problem.Problem{Message: "the export would overwrite " + input + ", which it is made from", Cure: "Give -o another file."}
			}
		}
	}
	f, err := os.Create(path)
	if err == nil {
		err = errors.Join(write(f, s), f.Close())
	}
	if err != nil {
		return problem.Problem{Message: err.Error(), Cure: "Give -o a file in a folder that exists and has room."}
	}
	return nil
}
