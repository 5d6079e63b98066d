package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

func (a *app) diffCommand() *cobra.Command {
	var base baseFlags
	command := &cobra.Command{
		Use:   "diff [flags] [--base PROFILE]... [PROFILE...]",
		Short: "Compare a profile with an earlier one",
		Long: `List the lines and functions that got better or worse since a baseline.
With no profiles named, it compares the last two.

The baseline may be of another build, made in another folder. Lines are followed
through edits, and a change within noise is not listed. Each profile is one run:
with several on a side, their means are compared and their spread is the noise.`,
		Example: `  hotlens diff
  hotlens diff --base before.data after.data
  hotlens diff --base 'before-*.pprof' after-*.pprof
  hotlens diff --base old/app.fdata --base-binary old/app new/app.fdata`,
		Args: func(_ *cobra.Command, profiles []string) error {
			if len(profiles) > 0 && len(base.profiles) == 0 || slices.Contains(base.profiles, "") {
				return errors.New("diff needs --base to say which profiles are the earlier ones")
			}
			return nil
		},
	}
	var in inputFlags
	in.addProfileFlags(command)
	base.add(command)
	asJSON, rows := addJSONFlag(command), addRowsFlag(command)
	command.RunE = runE(func(ctx context.Context, profiles []string) error {
		r, err := a.request(&in, profiles)
		if err != nil {
			return err
		}
		base.apply(&r)
		r.FindBaseline = len(base.profiles) == 0
		return a.loadAndWrite(ctx, r, func(s *workspace.Snapshot) error {
			if *asJSON {
				return report.DiffJSON(a.stdout, s)
			}
			return report.Diff(a.stdout, s, int(*rows), a.stdout.style)
		})
	})
	return command
}

// baseFlags say what to compare with.
type baseFlags struct{ profiles, binaries []string }

func (b *baseFlags) add(command *cobra.Command) {
	command.Flags().StringArrayVar(&b.profiles, "base", nil, "an earlier `PROFILE` to compare with; repeat it, or quote a glob, for several runs")
	command.Flags().StringArrayVar(&b.binaries, "base-binary", nil, "`PATH` of the earlier profile's binary")
}

func (b *baseFlags) apply(r *workspace.Request) {
	r.BaseProfiles, r.BaseBinaries = absolutes(r.Root, b.profiles), absolutes(r.Root, b.binaries)
}
