package indexer_test

import (
	"debug/elf"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/indexer"
)

func named(t *testing.T, b *indexer.Binary, name string) *indexer.Symbol {
	t.Helper()
	symbols := b.Symbols().Named(name)
	if len(symbols) == 0 {
		t.Fatalf("there is no symbol %s", name)
	}
	return symbols[0]
}

func openELF(t testing.TB, path string) *elf.File {
	t.Helper()
	f, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func TestSymbolsAreThoseOfDebugELF(t *testing.T) {
	for name, table := range map[string]string{"gcc": "app", "clang-aarch64": "app", "gcc-separate": "app.debug"} {
		all, err := openELF(t, filepath.Join(casesDir, name, table)).Symbols()
		if err != nil {
			t.Fatal(err)
		}
		var want []indexer.Symbol
		file := ""
		for _, s := range all {
			switch local := elf.ST_BIND(s.Info) == elf.STB_LOCAL; {
			case elf.ST_TYPE(s.Info) == elf.STT_FILE:
				file = s.Name
			case elf.ST_TYPE(s.Info) != elf.STT_FUNC:
			case local:
				want = append(want, indexer.Symbol{Name: s.Name, Address: indexer.Address(s.Value), Size: s.Size, Local: true, File: file})
			default:
				want = append(want, indexer.Symbol{Name: s.Name, Address: indexer.Address(s.Value), Size: s.Size})
			}
		}
		got := slices.DeleteFunc(slices.Clone(openCase(t, name).Symbols().All()), func(s indexer.Symbol) bool { return strings.HasSuffix(s.Name, "@PLT") })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAliasesShareOneSymbol(t *testing.T) {
	b := openCase(t, "gcc")
	step, stride := named(t, b, "step"), named(t, b, "stride")
	if got := b.Symbols().At(stride.Address + 1); got != step {
		t.Errorf("At gives %+v, want the global symbol before the weak one", got)
	}
	if got := b.Symbols().Aliases(stride); !slices.Equal(got, []*indexer.Symbol{step, stride}) {
		t.Errorf("the aliases are %+v", got)
	}
}

func TestSymbolsOfAssembly(t *testing.T) {
	b := openCase(t, "gcc-assembly")
	start := named(t, b, "outer").Address
	// One for each byte of labels.s, and one past its end.
	holders := []string{"outer", "outer", "outer", "nested", "nested", "outer", "", "", "unsized", "unsized", "unsized", "untyped", "untyped", ""}
	for offset, want := range holders {
		got := ""
		if s := b.Symbols().At(start + indexer.Address(offset)); s != nil {
			got = s.Name
		}
		if got != want {
			t.Errorf("byte %d is in %q, want %q", offset, got, want)
		}
	}
	for name, want := range map[string]uint64{"inner_entry": 1, "unsized": 3, "loop": 2, "untyped": 2} {
		if got := named(t, b, name).Size; got != want {
			t.Errorf("%s has %d bytes, want %d", name, got, want)
		}
	}
}
