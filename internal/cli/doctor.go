package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/report"
)

func (a *app) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor [flags] [DIR]",
		Short: "Say what was found, what matches, and what to do about the rest",
		Long: `Load a folder as an editor would, and say what was found, what matches, and what
to do about the rest.`,
		Example: `  hotlens doctor
  hotlens doctor ~/src/app
  hotlens doctor --profile perf.data --binary build/app`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	var in inputFlags
	in.addProfileFlags(command)
	profiles := command.Flags().StringArray("profile", nil, "examine this `PROFILE`, not the newest")
	command.RunE = runE(func(ctx context.Context, args []string) error {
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
		return report.Doctor(a.stdout, a.load(ctx, r), a.stdout.style)
	})
	return command
}
