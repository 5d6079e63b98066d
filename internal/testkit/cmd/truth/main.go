// Truth records exactly what a program ran, and scores hotlens against that.
//
//	truth record DIR BINARY [ARG...]
//	hotlens report --json PROFILE | truth score DIR
//
// See package truth for the files in DIR. Relative source paths in them are
// taken from the working directory.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/hotlens/hotlens/internal/testkit/truth"
)

const usage = `usage: truth record DIR BINARY [ARG...]
       hotlens report --json PROFILE | truth score DIR`

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) >= 3 && args[0] == "record":
		err = record(context.Background(), args[1], args[2], args[3:])
	case len(args) == 2 && args[0] == "score":
		err = score(args[1])
	default:
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "truth:", err)
		os.Exit(1)
	}
}

func record(ctx context.Context, dir, binary string, args []string) error {
	trace, err := truth.Record(ctx, binary, args...)
	if err != nil {
		return err
	}
	return trace.Write(ctx, dir)
}

func score(dir string) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	counts, err := truth.ReadCounts(dir, here)
	if err != nil {
		return err
	}
	var report truth.Report
	if err := json.NewDecoder(os.Stdin).Decode(&report); err != nil {
		return fmt.Errorf("reading the report: %w", err)
	}
	lines, entries := counts.ScoreLines(&report), counts.ScoreEntries(&report)
	fmt.Print(lines.Details(), entries.Details())
	fmt.Printf("lines %v, of which %d called never run; entries %v; weight %d of %d\n",
		lines, len(lines.CalledNeverRun()), entries, report.Accounted(), report.Total)
	return nil
}
