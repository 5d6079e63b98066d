package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

func (a *app) lookupCommand() *cobra.Command {
	var addresses []uint64
	command := &cobra.Command{
		Use:   "lookup [flags] --binary PATH [ADDR...]",
		Short: "Give the source of addresses, also in a binary that BOLT optimized",
		Long: `Give the source frames of addresses in a binary, innermost first.

Addresses are hexadecimal, with or without 0x. If none is given, they are read
from standard input, to its end.`,
		Example: `  hotlens lookup --binary app 0x1136 0x11a0
  hotlens lookup --json --binary app.bolt < addresses.txt`,
		Args: func(_ *cobra.Command, words []string) (err error) {
			addresses, err = appendAddresses(nil, words)
			return err
		},
	}
	var in inputFlags
	in.addBinaryFlags(command)
	slice := command.Flags().String("arch", "", "`NAME` of the slice of a universal file, such as arm64 or x86_64")
	asJSON := addJSONFlag(command)
	require(command, "binary")
	command.RunE = runE(func(ctx context.Context, _ []string) error {
		r, err := a.request(&in, nil)
		if err == nil && len(addresses) == 0 {
			addresses, err = readAddresses(a.stdin)
		}
		if err != nil {
			return err
		}
		progress := startProgress(a.stderr)
		r.Progress = progress.update
		answers, warnings, err := workspace.Lookup(ctx, r, *slice, addresses)
		progress.stop()
		switch {
		case err != nil:
		case *asJSON:
			err = report.LookupJSON(a.stdout, answers)
		default:
			err = report.Lookup(a.stdout, answers, r.Root, a.stdout.style)
		}
		return errors.Join(err, a.warn(warnings))
	})
	return command
}

func appendAddresses(addresses []uint64, words []string) ([]uint64, error) {
	for _, word := range words {
		address, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(word), "0x"), 16, 64)
		if err != nil {
			return nil, fmt.Errorf("%.40q is not a hexadecimal address", word)
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

func readAddresses(r io.Reader) ([]uint64, error) {
	const longestLine = 64 << 20 // millions of addresses, as xargs would join them
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	var addresses []uint64
	var err error
	number := 1
	for ; lines.Scan(); number++ {
		if addresses, err = appendAddresses(addresses, strings.Fields(lines.Text())); err != nil {
			break
		}
	}
	if err = errors.Join(err, lines.Err()); err != nil {
		return nil, problem.Problem{
			Message: fmt.Sprintf("standard input, line %d: %v", number, err),
			Cure:    "Give addresses such as 0x401136, separated by white space.",
		}
	}
	return addresses, nil
}
