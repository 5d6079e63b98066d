package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/record"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/profile"
)

// defaultRecording is the file that record writes unless it is told otherwise.
const defaultRecording = "hotlens.pprof"

func (a *app) recordCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "record [flags] -- COMMAND [ARG...]",
		Short: "Run a program and find its costliest lines",
		Long: `Run a program, sample it with its threads and children, and list its costliest lines.

It needs Linux, and neither perf nor privileges. Build the program as usual, with
debug info. The profile is a pprof file; the one that it replaces is kept as
FILE.old, for hotlens diff. The exit status is the command's.

With --exact, valgrind counts how often each line runs, some 50 times slower.
A FILE that does not end in .pprof is then in callgrind's format. A run of the
other kind is kept, as hotlens.time.pprof or hotlens.exact.pprof, and hotlens
report shows the time of one execution.`,
		Example: `  hotlens record -- ./app input.txt
  hotlens record --exact -- ./app input.txt
  hotlens record --wall -- ./server
  hotlens record --pid 4242 --seconds 10`,
	}
	var o record.Options
	flags := command.Flags()
	flags.SetInterspersed(false) // flags after the program's name are its own
	path := flags.StringP("output", "o", defaultRecording, "write the profile to `FILE`")
	flags.IntVar(&o.Rate, "rate", 0, fmt.Sprintf("take `HZ` samples a second (default %d, or %d with ptrace)", record.DefaultRate, record.DefaultPtraceRate))
	flags.BoolVar(&o.Wall, "wall", false, "sample by the clock, to see where the program waits too")
	flags.BoolVar(&o.Exact, "exact", false, "count how often each line runs, with valgrind")
	flags.IntVar(&o.PID, "pid", 0, "sample the running process `PID`, until Ctrl-C")
	seconds := flags.Float64("seconds", 0, "with --pid, stop after `N` seconds")
	command.Args = func(_ *cobra.Command, args []string) error {
		attaches := flags.Changed("pid")
		switch {
		case attaches == (len(args) > 0):
			return errors.New("record needs either a COMMAND or --pid")
		case o.Exact && (attaches || o.Wall || flags.Changed("rate")):
			return errors.New("--exact counts a whole run of a COMMAND, and does not go with --pid, --wall or --rate")
		case attaches && (o.PID <= 0 || o.PID > math.MaxInt32):
			return errors.New("--pid must be the ID of a process")
		case flags.Changed("seconds") && !attaches:
			return errors.New("--seconds goes with --pid; a command is recorded until it exits")
		case flags.Changed("seconds") && !(*seconds > 0 && *seconds < math.MaxInt32):
			return errors.New("--seconds must be a number above 0")
		case flags.Changed("rate") && (o.Rate < 1 || o.Rate > record.MaxRate):
			return fmt.Errorf("--rate must be from 1 to %d", record.MaxRate)
		case *path == "" || *path == "-":
			return errors.New("--output must name a file; standard output is the program's")
		}
		return nil
	}
	command.RunE = runE(func(ctx context.Context, args []string) error {
		o.Command, o.Limit = args, time.Duration(*seconds*float64(time.Second))
		return a.record(ctx, o, *path)
	})
	return command
}

func (a *app) record(ctx context.Context, o record.Options, path string) error {
	if err := record.CheckOutput(path); err != nil {
		return err
	}
	o.Fallback = func(cause string) { fmt.Fprintf(a.stderr, "hotlens: %s, so sampling with ptrace\n", cause) }
	progress := &recordProgress{out: a.stderr, sharesTerminal: o.PID == 0}
	o.Progress = progress.update
	recording, err := record.Run(o)
	progress.stop()
	if e, ok := errors.AsType[record.StartError](err); ok {
		a.status = e.Status
	}
	if err != nil {
		return err
	}
	a.status = recording.Status
	saved, err := record.Save(path, recording)
	if err != nil {
		return err
	}
	return a.summarize(ctx, recording, path, saved)
}

// summarize loads the new profile as any other command would. That also notes the sources
// as they are now, so that diff can follow their lines after the next edit.
func (a *app) summarize(ctx context.Context, recording *record.Recording, path string, saved record.Saved) error {
	summary := report.Recording{Path: path, Samples: recording.Samples, Elapsed: recording.Elapsed, Signal: recording.Signal}
	metric := profile.Executions
	if summary.Exact = recording.Profile == nil; !summary.Exact {
		metric = recording.Profile.DefaultSampleType
	}
	if saved.HasPrevious {
		summary.Previous = path + record.PreviousSuffix
	}
	if saved.SetAside != "" {
		summary.SetAside = filepath.Base(saved.SetAside)
	}
	warnings := recording.Warnings
	var snapshot *workspace.Snapshot
	if r, err := a.request(&inputFlags{}, nil); err == nil && (recording.Samples > 0 || summary.Exact) && saved.IsFile {
		r.Settings.Profiles = []string{absolute(r.Root, filepath.Clean(path))}
		r.Settings.Metric, r.Settings.Baseline = metric, config.NoBaseline
		snapshot = a.load(ctx, r)
		warnings = slices.Concat(warnings, warningsFor(snapshot))
		if snapshot.Failure != nil {
			warnings, snapshot = append(warnings, *snapshot.Failure), nil
		} else if snapshot.Heat.Cost != heat.Own && slices.ContainsFunc(warnings, lacksDebugInfo) {
			snapshot = nil // only libraries have lines, and what matters is the cure
		}
	}
	for i, w := range warnings {
		if w.Code == string(heat.IncompleteStack) { // its usual cure is this very command
			warnings[i].Cure = "The usual causes are very deep stacks, which --wall follows to their end, and code with no unwind tables."
		}
	}
	return errors.Join(report.Recorded(a.stderr, summary, snapshot, a.stderr.style), a.warn(warnings))
}

func lacksDebugInfo(p problem.Problem) bool { return p.Code == binaries.CodeNoDebugInfo }
