// Bench times hotlens beside its peers, in one run on one machine.
//
//	go run ./internal/testkit/cmd/bench -corpus DIR [ROW...]
//
// Run it from the module's root, on a corpus from scripts/get-corpus. With no
// ROW it runs them all. It prints a Markdown table whose ratios are the peer's
// cost divided by hotlens's, so that more is better.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	corpus := flag.String("corpus", "", "the `folder` that scripts/get-corpus filled")
	work := flag.String("work", "", "keep the inputs that bench makes in this `folder`, for later runs")
	runs := flag.Int("runs", 3, "take the median of this `many` runs")
	flag.Usage = usage
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
	}
	if err != nil || *corpus == "" || *runs < 1 {
		usage()
		os.Exit(2)
	}
	if err := run(*corpus, *work, *runs, chosen); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func usage() {
	fmt.Fprintln(os.Stderr, "usage: bench -corpus DIR [flags] [ROW...]")
	flag.PrintDefaults()
	fmt.Fprintln(os.Stderr, "rows:")
	for _, r := range rows() {
		fmt.Fprintf(os.Stderr, "  %-15s %s\n", r.name, r.about)
	}
}

// choose returns the rows with these names, or all if there is none.
func choose(names []string) ([]row, error) {
	all := rows()
	if len(names) == 0 {
		return all, nil
	}
	var chosen []row
	for _, name := range names {
		i := slices.IndexFunc(all, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no row is called %q", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func run(corpus, work string, runs int, chosen []row) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "hotlens-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if work == "" {
		work = filepath.Join(scratch, "work")
	}
	b, err := newBench(ctx, corpus, work, scratch)
	if err != nil {
		return err
	}

	fmt.Println("| Row | hotlens: CPU s / wall s / MB | Peer | CPU ratio | Wall ratio | Memory ratio | Target |")
	fmt.Println("|" + strings.Repeat(" --- |", 7))
	var failures []error
	for _, r := range chosen {
		ours, peer, err := b.compare(ctx, r, runs)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
			continue
		}
		fmt.Printf("| %s | %v | %v | %.2f | %.2f | %.2f | %s |\n", r.name, ours, peer,
			peer.cpu/ours.cpu, peer.wall/ours.wall, peer.megabytes/ours.megabytes, r.target.judge(ours, peer))
	}
	return errors.Join(failures...)
}
