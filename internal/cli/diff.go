package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [flags] --base PROFILE [--base-binary PATH] PROFILE",
		Short: "Compare a profile with an earlier one",
		Long: `List the functions and lines that got better or worse since a baseline.

The baseline may be of another build, made in another folder. Lines are followed
through edits, and a change within sampling noise is not called a win.`,
		Example: `  hotlens diff --base perf.data.old perf.data
  hotlens diff --base old/app.fdata --base-binary old/app new/app.fdata`,
		Args: func(_ *cobra.Command, profiles []string) error {
			if len(profiles) == 0 {
				return errors.New("diff needs the PROFILE to compare with --base")
			}
			return nil
		},
	}
	var in inputFlags
	in.addProfileFlags(command)
	asJSON, rows := addJSONFlag(command), addRowsFlag(command)
	base := command.Flags().String("base", "", "the earlier `PROFILE`")
	baseBinaries := command.Flags().StringArray("base-binary", nil, "`PATH` of the earlier profile's binary")
	require(command, "base")
	command.RunE = runE(func(ctx context.Context, profiles []string) error {
		r, err := a.request(&in, profiles)
		if err != nil {
			return err
		}
		r.Settings.Baseline, r.BaseBinaries = absolute(r.Root, *base), absolutes(r.Root, *baseBinaries)
		return a.loadAndWrite(ctx, r, func(s *workspace.Snapshot) error {
			if *asJSON {
				return report.DiffJSON(a.stdout, s)
			}
			return report.Diff(a.stdout, s, int(*rows), a.stdout.style)
		})
	})
	return command
}
