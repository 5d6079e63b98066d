package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

func (a *app) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor [flags] [DIR | SERVER]",
		Short: "Say what was found, what matches, and what to do about the rest",
		Long: `Load a folder as an editor would, and say what was found, what matches, and what
to do about the rest. Given the URL of a Pyroscope or Parca server, list its
profile types, services and labels.`,
		Example: `  hotlens doctor
  hotlens doctor ~/src/app
  hotlens doctor --profile perf.data --binary build/app
  hotlens doctor pyroscope+http://localhost:4040`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	var in inputFlags
	in.addProfileFlags(command)
	profiles := command.Flags().StringArray("profile", nil, "examine this `PROFILE`, not the newest")
	command.RunE = runE(func(ctx context.Context, args []string) error {
		if len(args) > 0 && remote.IsQuery(args[0]) {
			return a.listServer(ctx, args[0])
		}
		r, err := a.request(&in, *profiles)
		if err != nil {
			return err
		}
		if len(args) > 0 {
			r.Root = absolute(r.Root, args[0])
		}
		if info, err := os.Stat(r.Root); err != nil || !info.IsDir() {
			return problem.Problem{
				Message: r.Root + " is not a folder",
				Cure:    "Name the project's folder. To examine one profile, use --profile.",
			}
		}
		r.Remarks = workspace.AllRemarks
		s := a.load(ctx, r)
		err = report.Doctor(a.stdout, s, a.stdout.style)
		if i := slices.IndexFunc(r.Settings.Profiles, remote.IsQuery); i >= 0 && err == nil {
			fmt.Fprintln(a.stdout)
			_ = a.listServer(ctx, r.Settings.Profiles[i]) // the diagnosis says what is wrong with the server
		}
		return err
	})
	return command
}

func (a *app) listServer(ctx context.Context, address string) error {
	listing, err := remote.List(ctx, address)
	if err != nil {
		return err
	}
	return report.Server(a.stdout, listing, a.stdout.style)
}
