package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A recorder returns a recording of perf record --call-graph dwarf, and the folder to report on it in.
type recorder func(context.Context, *bench) (dir, perfData string, err error)

// recordDWARF records a command once, and keeps the file. perf ends the command when the file is large enough.
func (b *bench) recordDWARF(ctx context.Context, name string, megabytes int, command ...string) (string, error) {
	return b.input(fmt.Sprintf("%s-%d.perf.data", name, megabytes), func(path string) error {
		options := []string{"record", "-q", "-N", "-o", path, "-e", "cpu-clock:u", "-F", "10000", "-m", "32768", "--call-graph", "dwarf", fmt.Sprintf("--max-size=%dM", megabytes)}
		_, err := toolchain.Output(toolchain.Command(ctx, "", "perf", slices.Concat(options, command)...))
		return err
	})
}

// ordersRecording records the example orders, a C++ program that leans on its standard library, over and over.
func ordersRecording(megabytes int) recorder {
	return func(ctx context.Context, b *bench) (dir, perfData string, err error) {
		if dir, err = filepath.Abs(filepath.Join("examples", "orders")); err != nil {
			return "", "", err
		}
		program, err := b.input("orders", func(path string) error {
			_, err := toolchain.Output(toolchain.Command(ctx, dir, "g++", "-O2", "-g", "orders.cpp", "-o", path))
			return err
		})
		if err != nil {
			return "", "", err
		}
		perfData, err = b.recordDWARF(ctx, "orders", megabytes, "sh", "-c", `trap 'exit 0' TERM; while "$0"; do :; done`, program)
		return dir, perfData, err
	}
}

func againstPerfReport(record recorder, flags ...string) jobMaker {
	return func(ctx context.Context, b *bench) (ours, peer job, err error) {
		dir, perfData, err := record(ctx, b)
		return b.report(dir, perfData), job{tool: "perf", args: append([]string{"report", "--stdio", "-f", "-i", perfData}, flags...)}, err
	}
}
