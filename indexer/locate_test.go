package indexer_test

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestOneScopeForEachCopyOfTheCode(t *testing.T) {
	b, addresses := openCase(t, "gcc"), addressesOf(readGolden(t, "gcc"))
	step, cold := named(t, b, "step"), named(t, b, "step.cold")
	scopes := map[*indexer.Scope]bool{}
	for i, l := range locate(t, b, addresses).Of {
		if holder := b.Symbols().At(addresses[i]); holder == step || holder == cold {
			for s := l.Scope; s != nil; s = s.Parent {
				scopes[s] = true
			}
		}
	}
	copies, functions := map[string]int{}, map[*indexer.Function]bool{}
	for s := range scopes {
		copies[s.Function.Symbol]++
		functions[s.Function] = true
	}
	// step calls mix twice, and mix calls rotate twice.
	if diff := cmp.Diff(map[string]int{"step": 1, "mix": 2, "rotate": 4}, copies); diff != "" || len(functions) != 3 {
		t.Errorf("%d functions, and copies (-want +got):\n%s", len(functions), diff)
	}
}

func TestFilesAreSharedAndHaveChecksums(t *testing.T) {
	files := map[*indexer.File]bool{}
	for _, l := range locate(t, openCase(t, "clang"), addressesOf(readGolden(t, "clang"))).Of {
		if l.File != nil {
			files[l.File] = true
		}
	}
	if len(files) != 3 {
		t.Errorf("there are %d files, want two sources and the header that both include", len(files))
	}
	for f := range files {
		if want := fmt.Sprintf("%x", md5.Sum(toolchain.ReadFile(t, "testdata/debug"+f.Path))); f.MD5 != want {
			t.Errorf("%s has checksum %q, want %s", f.Path, f.MD5, want)
		}
	}
}

// Caches rely on this.
func TestAnswerDoesNotDependOnTheBatch(t *testing.T) {
	for _, name := range []string{"gcc", "gcc-lto", "gcc-dwz", "clang-icf", "clang-dwp5"} {
		b, addresses := openCase(t, name), addressesOf(readGolden(t, name))
		for i, want := range locate(t, b, addresses).Of {
			if got := locate(t, b, addresses[i:i+1]).Of[0]; !slices.Equal(framesOf(got), framesOf(want)) {
				t.Errorf("%s: %#x alone is %v, but in a batch %v", name, addresses[i], framesOf(got), framesOf(want))
			}
		}
	}
}

func TestAnswersOutliveTheBinary(t *testing.T) {
	b, want := openCase(t, "clang-zstd"), readGolden(t, "clang-zstd")
	locations := locate(t, b, addressesOf(want))
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	for i, l := range locations.Of {
		if !agrees(b.Symbols(), framesOf(l), want[i]) {
			t.Errorf("got %v, want %v", framesOf(l), want[i])
		}
	}
}

func TestProgressRisesToTheTotal(t *testing.T) {
	addresses := append(addressesOf(readGolden(t, "gcc")), 1<<40)
	var steps []int
	_, err := openCase(t, "gcc").Locate(t.Context(), addresses, func(done, total int) {
		if steps = append(steps, done); total != len(addresses) {
			t.Errorf("the total is %d, want %d", total, len(addresses))
		}
	})
	if err != nil || len(steps) < 2 || !slices.IsSorted(steps) || steps[len(steps)-1] != len(addresses) {
		t.Errorf("the steps to %d are %v, with error %v", len(addresses), steps, err)
	}
}

func TestCancelledBatchLeavesTheBinaryUsable(t *testing.T) {
	b, want := openCase(t, "clang-zstd"), readGolden(t, "clang-zstd")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.Locate(ctx, addressesOf(want), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled before it starts, the error is %v", err)
	}
	ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	if _, err := b.Locate(ctx, addressesOf(want), func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled midway, the error is %v", err)
	}
	checkFrames(t, b, want)
}

func TestAddressesMustAscend(t *testing.T) {
	_, err := openCase(t, "gcc").Locate(t.Context(), []indexer.Address{2, 2}, nil)
	wantError(t, err, "ascending")
}

func TestDeclarations(t *testing.T) {
	for _, name := range []string{"gcc", "gcc-gc", "gcc-dwz", "gcc-dwo4", "clang", "clang-dwp5", "clang-block-sections"} {
		b := openCase(t, name)
		declarations, err := b.Declarations(t.Context(), func(symbol string) bool {
			return slices.Contains([]string{"helper", "rotate", "step", "unused"}, symbol)
		})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range declarations {
			got = append(got, fmt.Sprintf("%s %s:%d %#x", d.Function.Symbol, strings.TrimPrefix(d.Function.File.Path, "/src/"), d.Function.Line, d.Address))
		}
		helpers := b.Symbols().Named("helper")
		want := []string{
			fmt.Sprintf("helper lib/digest.c:3 %#x", helpers[1].Address),
			fmt.Sprintf("helper main.c:7 %#x", helpers[0].Address),
			"rotate mix.h:7 0x0",
			fmt.Sprintf("step main.c:13 %#x", named(t, b, "step").Address),
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestFindSuppliesCompanions(t *testing.T) {
	for name, file := range map[string]string{"clang-dwo5": "lib/digest.dwo", "gcc-dwp4": "app.dwp", "gcc-dwz": "common.debug"} {
		t.Run(name, func(t *testing.T) {
			dir, elsewhere := copyCase(t, name), filepath.Join(t.TempDir(), "moved")
			if err := os.Rename(filepath.Join(dir, file), elsewhere); err != nil {
				t.Fatal(err)
			}
			find := func(c indexer.Companion) []string {
				if c.Name != file || (c.BuildID != "") != (name == "gcc-dwz") {
					return nil
				}
				return []string{dir, casesDir + "/clang-dwo5/main.dwo", elsewhere} // the first two are of no use
			}
			checkFrames(t, openApp(t, dir, indexer.Options{Find: find}), readGolden(t, name))
		})
	}
}

func TestLostCompanionIsNamedAndCostsNoLines(t *testing.T) {
	for _, c := range []struct {
		name, file, replacement string
		lost                    int
		want                    string
	}{
		{"clang-dwo5", "main.dwo", "", 1, "main.dwo was not found"},
		{"clang-dwo5", "main.dwo", "clang-dwo5/lib/digest.dwo", 1, "main.dwo: it is from another build"},
		{"clang-dwo5", "main.dwo", "clang-dwo5/frames.txt", 1, "main.dwo: not an ELF file"},
		{"clang-dwp5", "app.dwp", "gcc-dwp4/app.dwp", 2, "app.dwp: it is from another build"},
		{"gcc-dwz", "common.debug", "", 1, "common.debug, the common debug file that dwz made, was not found"},
		{"gcc-dwz5", "common.debug", "gcc/app", 1, "common.debug: it is from another build"},
	} {
		dir := copyCase(t, c.name)
		if err := os.Remove(filepath.Join(dir, c.file)); err != nil {
			t.Fatal(err)
		}
		if c.replacement != "" {
			toolchain.WriteFile(t, filepath.Join(dir, c.file), toolchain.ReadFile(t, filepath.Join(casesDir, c.replacement)))
		}
		want := readGolden(t, c.name)
		locations := locate(t, openApp(t, dir, indexer.Options{}), addressesOf(want))
		if len(locations.Unreadable) != c.lost {
			t.Fatalf("%s: the errors are %v; want %d", c.want, locations.Unreadable, c.lost)
		}
		wantError(t, locations.Unreadable[0], c.want)
		for i, l := range locations.Of {
			if got := framesOf(l)[0].Position; got != want[i].frames[0].Position {
				t.Errorf("%s: got %s, want %v", c.want, got, want[i])
			}
		}
	}
}
