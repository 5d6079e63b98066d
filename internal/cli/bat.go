package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

func (a *app) batCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bat [flags] BINARY",
		Short: "Print the address translation tables that BOLT left in a binary",
		Long: `Print the tables that llvm-bolt -enable-bat leaves in a binary. They lead from an
offset in each piece of optimized code to one in the original function.`,
		Example: `  hotlens bat app.bolt
  hotlens bat --json app.bolt`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("bat needs one BINARY")
			}
			return nil
		},
	}
	asJSON := addJSONFlag(command)
	command.RunE = runE(func(_ context.Context, args []string) error {
		table, err := binaries.ReadBAT(args[0])
		switch {
		case err != nil:
			return err
		case *asJSON:
			return report.BATJSON(a.stdout, table)
		}
		return report.BAT(a.stdout, table, a.stdout.style)
	})
	return command
}
