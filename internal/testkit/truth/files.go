package truth

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Write puts what ran into files in dir:
//
//	lines.tsv      path, line, count
//	functions.tsv  symbol, times its first instruction ran
//	addresses.tsv  ELF address, times it ran
//	preagg.txt     see Preaggregated
//	brstack.txt    see BranchStacks
//	brstack.data   see PerfData
func (t *Trace) Write(ctx context.Context, dir string) error {
	counts, err := t.Counts(ctx)
	if err != nil {
		return err
	}
	var lines, functions, addresses []byte
	for _, l := range slices.SortedFunc(maps.Keys(counts.Lines), compareLines) {
		lines = fmt.Appendf(lines, "%s\t%d\t%d\n", l.Path, l.Number, counts.Lines[l])
	}
	for _, f := range counts.Functions {
		functions = fmt.Appendf(functions, "%s\t%d\n", f.Symbol, f.Entries)
	}
	for _, address := range slices.Sorted(maps.Keys(t.hits)) {
		addresses = fmt.Appendf(addresses, "%x\t%d\n", address, t.hits[address])
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, text := range map[string][]byte{
		"lines.tsv":     lines,
		"functions.tsv": functions,
		"addresses.tsv": addresses,
		"preagg.txt":    t.Preaggregated(),
		"brstack.txt":   t.BranchStacks(),
		"brstack.data":  t.PerfData(),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// ReadCounts reads lines.tsv and functions.tsv in dir. Relative source paths
// are taken to be in the folder sources.
func ReadCounts(dir, sources string) (*Counts, error) {
	c := &Counts{Lines: map[Line]uint64{}}
	err := readRows(filepath.Join(dir, "lines.tsv"), 2, func(path string, numbers []uint64) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(sources, path)
		}
		c.Lines[Line{path, int(numbers[0])}] = numbers[1]
	})
	if err != nil {
		return nil, err
	}
	err = readRows(filepath.Join(dir, "functions.tsv"), 1, func(symbol string, numbers []uint64) {
		c.Functions = append(c.Functions, Function{symbol, numbers[0]})
	})
	return c, err
}

// readRows reads a table whose rows are a name and width numbers.
func readRows(path string, width int, visit func(name string, numbers []uint64)) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	numbers := make([]uint64, width)
	for row := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		if len(fields) != 1+width {
			return fmt.Errorf("%s: the row %q should have %d fields", path, row, 1+width)
		}
		for i, field := range fields[1:] {
			if numbers[i], err = strconv.ParseUint(field, 10, 64); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		visit(fields[0], numbers)
	}
	return nil
}
