package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/lsp"
)

func (a *app) serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve [--stdio]",
		Short: "Run the language server, for an editor",
		Long: `Run the language server on standard input and output. An editor starts this
command, and gives it settings; the log goes to standard error.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: runE(func(ctx context.Context, _ []string) error {
			parallel.LeaveRoom() // for requests during a load
			return lsp.Serve(ctx, stdio{a.stdin, a.stdout}, lsp.Options{Version: version(), CacheDir: a.cacheDir(), Log: a.stderr})
		}),
	}
	command.Flags().Bool("stdio", false, "use standard input and output, as it does in any case")
	return command
}

type stdio struct {
	io.ReadCloser
	io.Writer
}
