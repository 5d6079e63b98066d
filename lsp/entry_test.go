package lsp_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// callOfSieve returns the line of an fdata file on which main calls sieve, and the callee's column.
func callOfSieve(t *testing.T, fdata string) (line, column int) {
	t.Helper()
	for i, record := range strings.Split(fdata, "\n") {
		if column := strings.Index(record, " 1 sieve 0 "); column >= 0 && strings.HasPrefix(record, "1 main ") {
			return i + 1, column + 4
		}
	}
	t.Fatal("no call of sieve")
	return 0, 0
}

func TestFromEitherEndOfARecord(t *testing.T) {
	e, p := open(t)
	e.Open(p.main)
	e.Replace(p.main, 1, 1, "\n")
	// The second is not the loaded profile, and the third is of another build.
	for _, name := range []string{"branch.fdata", "second-instr.fdata", "O0.fdata"} {
		fdata := filepath.Join(p.root, name)
		line, callee := callOfSieve(t, e.Open(fdata))
		path, n := e.Definition(fdata, line, 3)
		equal(t, name+": the caller's file", path, p.main)
		equal(t, name+": the call", n, 26)
		contains(t, e.Hover(fdata, line, 3), "`main`", link(p.main, 26), "`sieve(limit);`")
		path, _ = e.Definition(fdata, line, callee)
		equal(t, name+": the callee's file", path, p.sieve)
	}
	equal(t, "the loaded counts", e.Hints(p.main)[29], "1.0K")

	fdata := filepath.Join(p.root, "branch.fdata")
	line, _ := callOfSieve(t, read(t, fdata))
	e.Replace(p.main, 26, 27, "")
	_, n := e.Definition(fdata, line, 3)
	equal(t, "the jump to a deleted line", n, 0)
}

func TestOtherProfileIsLoadedAgainWhenItChanges(t *testing.T) {
	e, p := open(t)
	other := filepath.Join(p.root, "other [1].fdata")
	for name, count := range map[string]string{"branch.fdata": "1,073", "second-branch.fdata": "3,"} {
		fdata := read(t, filepath.Join(p.root, name))
		toolchain.WriteFile(t, other, fdata)
		e.Open(other)
		line := slices.IndexFunc(strings.Split(fdata, "\n"), func(record string) bool { return strings.HasPrefix(record, "1 is_prime ") })
		contains(t, e.Hover(other, line+1, 3), "The whole line: **"+count)
	}
}

func TestDocumentSymbols(t *testing.T) {
	e, p := open(t)
	fdata := filepath.Join(p.root, "branch.fdata")
	records := strings.Split(e.Open(fdata), "\n")
	var symbols []struct {
		Name  string
		Range lsptest.Range
	}
	e.Call("textDocument/documentSymbol", lsptest.Document(fdata), &symbols)
	var names string
	for _, s := range symbols {
		contains(t, records[s.Range.Start.Line][s.Range.Start.Character:s.Range.End.Character], s.Name)
		names += " " + s.Name
	}
	contains(t, names, " main", " sieve", " is_prime")
	e.Open(p.main)
	e.Call("textDocument/documentSymbol", lsptest.Document(p.main), &symbols)
	equal(t, "symbols in source", len(symbols), 0)
}
