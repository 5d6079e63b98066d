// Package cli is the command line: commands, flags and exit statuses. It knows
// nothing of how profiles are loaded or of how results are worded.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace/cache"
)

// The exit statuses of a failure.
const (
	exitBadInput = 1
	exitUsage    = 2
)

// An app is one run of the program.
type app struct {
	stdin          io.ReadCloser
	stdout, stderr output
	noCache        bool
	status         int // the exit status, if it is that of a recorded command
}

// Main runs the command that the process was given, and returns its exit status.
func Main() int {
	a := &app{stdin: os.Stdin, stdout: newOutput(os.Stdout), stderr: newOutput(os.Stderr)}
	command, err := a.rootCommand().ExecuteContextC(context.Background())
	if err == nil {
		return a.status
	}
	status, p := cmp.Or(a.status, exitBadInput), problem.From(err)
	if _, ok := errors.AsType[inputError](err); !ok {
		status = exitUsage
		p.Cure = fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath())
	}
	_ = report.Failure(a.stderr, p, a.stderr.style) // there is nowhere left to complain
	return status
}

// An inputError comes from a command that was called correctly. Any other error is a usage error.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// runE adapts an action to cobra. It marks the action's errors, and a panic, as inputErrors.
func runE(action func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = inputError{problem.Internal(command.CommandPath(), cause)}
			}
		}()
		if err := action(command.Context(), args); err != nil {
			return inputError{err}
		}
		return nil
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "hotlens",
		Long: `hotlens shows which of your lines make a program slow, and why.

It records a program itself, or reads the profiles of perf, samply, pprof,
valgrind, LLVM and BOLT. With no arguments, a command takes the newest profile
below the working directory and finds its binary and sources.`,
		Example: `  hotlens record -- ./app
  hotlens report
  hotlens annotate --function parse
  hotlens diff
  hotlens doctor`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE:          noSuchCommand,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVar(&a.noCache, "no-cache", false, "neither read nor write the cache")
	root.AddCommand(a.recordCommand(), a.reportCommand(), a.annotateCommand(), a.treeCommand(), a.diffCommand(), a.lookupCommand(),
		a.exportCommand(), a.batCommand(), a.doctorCommand(), a.serveCommand())
	root.SetHelpCommand(helpCommand(root))
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.HasSubCommands() {
			command.Args, command.RunE = cobra.ArbitraryArgs, noSuchCommand
		}
	}
	return root
}

func (a *app) cacheDir() string {
	if a.noCache {
		return ""
	}
	return cache.DefaultDir()
}

// version is the tag or commit that the go command recorded.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
