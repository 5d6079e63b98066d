package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [flags] [PROFILE...]",
		Short: "List the hottest functions and lines",
		Long: `List the hottest functions and lines, and what could be put on no line.

Several profiles of one build are summed. A PROFILE may be a glob or a URL.`,
		Example: `  hotlens report
  hotlens report -n 40 --metric cycles perf.data
  hotlens report --binary app.bolt --binary app 'prof.fdata.*'
  hotlens report --json --source-map /build=. app.fdata`,
	}
	var in inputFlags
	in.addProfileFlags(command)
	asJSON, rows := addJSONFlag(command), addRowsFlag(command)
	command.RunE = runE(func(ctx context.Context, profiles []string) error {
		r, err := a.request(&in, profiles)
		if err != nil {
			return err
		}
		r.Remarks = workspace.NearbyRemarks
		return a.loadAndWrite(ctx, r, func(s *workspace.Snapshot) error {
			if *asJSON {
				return report.JSON(a.stdout, s)
			}
			return report.Hottest(a.stdout, s, int(*rows), a.stdout.style)
		})
	})
	return command
}
