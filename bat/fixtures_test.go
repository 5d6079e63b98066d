package bat

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A fixture is the common start of some file names in testdata; see make.sh there.
type fixture string

func fixturesWith(t testing.TB, extension string) []fixture {
	t.Helper()
	paths, err := filepath.Glob("testdata/*" + extension)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s fixtures: %v", extension, err)
	}
	var all []fixture
	for _, path := range paths {
		all = append(all, fixture(strings.TrimSuffix(filepath.Base(path), extension)))
	}
	return all
}

func eachFixture(t *testing.T, extension string, test func(*testing.T, fixture)) {
	for _, f := range fixturesWith(t, extension) {
		t.Run(string(f), func(t *testing.T) { test(t, f) })
	}
}

func (f fixture) file(t testing.TB, extension string) []byte {
	t.Helper()
	return toolchain.ReadFile(t, filepath.Join("testdata", string(f)+extension))
}

func (f fixture) rows(t testing.TB, extension string) [][]string {
	t.Helper()
	var rows [][]string
	for line := range strings.Lines(string(f.file(t, extension))) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func number(t testing.TB, text string, base int) uint64 {
	t.Helper()
	n, err := strconv.ParseUint(text, base, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func (f fixture) symbols(t testing.TB) []Symbol {
	t.Helper()
	var symbols []Symbol
	for _, row := range f.rows(t, ".symbols") {
		symbols = append(symbols, Symbol{Name: row[2], Address: Address(number(t, row[0], 16)), Size: number(t, row[1], 10)})
	}
	return symbols
}

func (f fixture) table(t testing.TB) *Table {
	t.Helper()
	table, err := Decode(f.file(t, ".note"), f.symbols(t))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// input returns the fixture that has the symbols of f's input.
func (f fixture) input() fixture { return fixture(strings.Split(string(f), "-")[1]) }

func named(symbols []Symbol, name string) []Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s Symbol) bool { return s.Name != name })
}

func TestLayoutIsDetected(t *testing.T) {
	eachFixture(t, ".note", func(t *testing.T, f fixture) {
		want := Hashed
		if strings.HasPrefix(string(f), "16-") {
			want = Fixed
		}
		if got := f.table(t).Layout; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestEntriesAgreeWithBATDump(t *testing.T) {
	eachFixture(t, ".dump", func(t *testing.T, f fixture) {
		table := f.table(t)
		var records, links []string
		for _, fragment := range table.Fragments {
			records = append(records, fmt.Sprintf("Function Address: %#x BB mappings:", fragment.Address))
			for _, e := range fragment.Entries {
				records = append(records, fmt.Sprintf("%#x -> %#x", e.Output, e.Input))
				if e.Branch {
					records = append(records, "(branch)")
				}
			}
			if fragment.Kind == Cold {
				links = append(links, fmt.Sprintf("%#x -> %x", fragment.Address, fragment.Parent.Address))
			}
		}
		got := fmt.Sprintf("BAT tables for %d functions: %s %d cold mappings: %s",
			len(table.Fragments), strings.Join(records, " "), len(links), strings.Join(links, " "))
		if diff := gocmp.Diff(strings.Fields(string(f.file(t, ".dump"))), strings.Fields(got)); diff != "" {
			t.Error(diff)
		}
	})
}

// unclamped translates as perf2bolt does.
func unclamped(f *Fragment, a Address) (Entry, uint32) {
	offset := uint32(a - f.Address)
	var last Entry
	for _, e := range f.Entries {
		if e.Output <= offset {
			last = e
		}
	}
	return last, last.Input + offset - last.Output
}

func TestTranslationAgreesWithPerf2bolt(t *testing.T) {
	eachFixture(t, ".fdata", func(t *testing.T, f fixture) {
		want := map[string]uint64{}
		for _, row := range f.rows(t, ".fdata") {
			if len(row) == 8 {
				want[row[4]+"+"+row[5]] += number(t, row[7], 10)
			}
		}
		table, got := f.table(t), map[string]uint64{}
		steps := named(f.symbols(t), "step")
		slices.SortFunc(steps, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
		for _, row := range f.rows(t, ".addresses") {
			a := Address(number(t, row[0], 16))
			fragment := table.Fragment(a)
			if fragment == nil {
				t.Fatalf("no fragment holds %#x", a)
			}
			name := fragment.Parent.Name
			if k := slices.IndexFunc(steps, func(s Symbol) bool { return s.Address == fragment.Parent.Address }); k >= 0 {
				name = fmt.Sprintf("step/app.c/%d", k+1)
			}
			entry, offset := unclamped(fragment, a)
			got[fmt.Sprintf("%s+%x", name, offset)] += uint64(a)
			if want := min(offset, blockEnd(fragment, entry)); fragment.Input(a) != want {
				t.Errorf("Input(%#x) = %#x, want %#x", a, fragment.Input(a), want)
			}
		}
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

// blockEnd returns the last offset of the input block that an entry lies in.
func blockEnd(f *Fragment, entry Entry) uint32 {
	end := ^uint32(0)
	for _, relative := range f.Family() {
		for _, e := range relative.Entries {
			if !e.Branch && e.Input > entry.Input {
				end = min(end, e.Input-1)
			}
		}
	}
	return end
}

func TestBlocksAgreeWithYAML(t *testing.T) {
	eachFixture(t, ".blocks", func(t *testing.T, f fixture) {
		table, symbols := f.table(t), f.symbols(t)
		for _, row := range f.rows(t, ".blocks") {
			name, rank, _ := strings.Cut(row[0], "/")
			function := table.Fragment(named(symbols, name)[number(t, cmp.Or(rank, "1"), 10)-1].Address)
			hash := number(t, row[2], 0)
			if row[1] == "-" {
				if function.Hash != hash {
					t.Errorf("%s has hash %#x, want %#x", row[0], function.Hash, hash)
				}
				continue
			}
			// A block's hash ends in its offset.
			if got, ok := table.BlockOffset(function.Address, uint32(number(t, row[1], 10))); !ok || got != uint32(hash&0xffff) {
				t.Errorf("block %s of %s is at %#x, %t; want %#x", row[1], row[0], got, ok, hash&0xffff)
			}
			if got, ok := table.BlockOffset(function.Address, function.Blocks); ok {
				t.Errorf("%s has a block past its last, at %#x", row[0], got)
			}
		}
	})
}

// BOLT keeps symbols in order, so the k-th step.cold.0 belongs to the k-th step.
func TestFragmentsLeadToTheirParent(t *testing.T) {
	kinds := map[Kind]int{}
	eachFixture(t, ".note", func(t *testing.T, f fixture) {
		table, symbols := f.table(t), f.symbols(t)
		var parent Symbol
		for _, s := range slices.Backward(symbols) {
			name, suffix, _ := strings.Cut(s.Name, ".")
			if suffix == "" {
				parent = s
			} else if name != "step" {
				parent = named(symbols, name)[0]
			}
			if s.Name == "inner" {
				continue
			}
			got := table.Fragment(s.Address + Address(s.Size) - 1)
			kind, _, _ := strings.Cut(cmp.Or(suffix, "main"), ".")
			if got == nil || got.Name != s.Name || got.Size != s.Size || got.Kind.String() != kind {
				t.Fatalf("%+v has the fragment %+v", s, got)
			}
			if family := got.Family(); got.Parent.Address != parent.Address || family[0] != got.Parent || !slices.Contains(family, got) {
				t.Errorf("%+v belongs to %#x, want %#x", s, got.Parent.Address, parent.Address)
			}
			kinds[got.Kind]++
		}
	})
	if len(kinds) != 3 {
		t.Errorf("the fixtures lack a kind of fragment: %v", kinds)
	}
}

func TestSecondaryEntriesAreKept(t *testing.T) {
	eachFixture(t, ".fdata", func(t *testing.T, f fixture) {
		input := f.input().symbols(t)
		want := []uint32{uint32(named(input, "inner")[0].Address - named(input, "outer")[0].Address)}
		got := f.table(t).Fragment(named(f.symbols(t), "outer")[0].Address).SecondaryEntries
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestCodeThatWasNotRewrittenHasNoFragment(t *testing.T) {
	eachFixture(t, ".note", func(t *testing.T, f fixture) {
		table := f.table(t)
		last := table.Fragments[len(table.Fragments)-1]
		for _, a := range []Address{0, f.input().symbols(t)[0].Address, last.Address + Address(last.Size)} {
			if got := table.Fragment(a); got != nil {
				t.Errorf("%#x lies in %s", a, got.Name)
			}
			if _, ok := table.BlockOffset(a, 0); ok {
				t.Errorf("%#x has a block", a)
			}
		}
	})
}
