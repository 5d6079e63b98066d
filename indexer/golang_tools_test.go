//go:build tools

package indexer_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const goProgram = `package main

import "strings"

func twice(n int) int { return 2 * n }

func count(s string) int {
	if strings.HasPrefix(s, "x") {
		return twice(len(s))
	}
	return 1
}

var text string

func main() { println(count(text)) }
`

// A stripped program has the code of its unstripped twin, whose DWARF llvm-symbolizer reads.
func TestStrippedGoProgramHasItsLinesAndInlinedCalls(t *testing.T) {
	for _, mode := range []string{"exe", "pie"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			toolchain.WriteFile(t, filepath.Join(dir, "main.go"), goProgram)
			toolchain.Run(t, dir, "go", "build", "-buildmode="+mode, "-o", "app", "main.go")
			toolchain.Run(t, dir, "llvm-objcopy", "--strip-all", "app", "stripped")
			b, err := indexer.Open(filepath.Join(dir, "stripped"), indexer.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer b.Close()
			if info := b.Info(); info.HasDWARF || info.HasSymtab || !info.HasLines() {
				t.Fatalf("got %+v", info)
			}

			var addresses []indexer.Address
			arguments := []string{"--obj=app", "--output-style=GNU", "--functions=none", "--print-address"}
			for _, s := range b.Symbols().All() {
				if s.Name != "main.main" && s.Name != "runtime.mallocgc" && s.Name != "runtime.findRunnable" {
					continue
				}
				code, _ := b.AppendInstructions(nil, s, nil)
				for _, in := range code {
					if in.Kind != indexer.Trap {
						addresses, arguments = append(addresses, in.Address), append(arguments, fmt.Sprintf("%#x", in.Address))
					}
				}
			}
			located, err := b.Locate(t.Context(), addresses, nil)
			if err != nil || len(addresses) < 500 {
				t.Fatalf("%d addresses: %v", len(addresses), err)
			}
			reference := strings.Split("\n"+toolchain.Run(t, dir, "llvm-symbolizer", arguments...), "\n0x")[1:]
			inlined := 0
			for i, at := range located.Of {
				got := fmt.Sprintf("%x", addresses[i])
				for position, scope := at.Position, at.Scope; scope != nil; position, scope = scope.Call, scope.Parent {
					got += fmt.Sprintf("\n%s:%d", position.File.Path, position.Line)
					if f := scope.Function; f.Symbol == "main.count" && f.Line == 7 && scope.Parent != nil {
						inlined++
					}
				}
				if want := strings.TrimSpace(reference[i]); got != want {
					t.Errorf("got %s\nwant %s", got, want)
				}
			}
			if inlined == 0 {
				t.Error("no instruction is in the inlined call of count, which starts on line 7")
			}
			if mode == "exe" {
				checkDamagedGoTable(t, filepath.Join(dir, "stripped"), addresses)
			}
		})
	}
}

// checkDamagedGoTable fails if random bytes in the table make it panic.
func checkDamagedGoTable(t *testing.T, path string, addresses []indexer.Address) {
	content, random := toolchain.ReadFile(t, path), rand.New(rand.NewPCG(1, 2))
	table := content[strings.Index(string(content), "\xf1\xff\xff\xff\x00\x00\x01\x08"):]
	for round := range 20 {
		for range 2000 {
			table[72+random.IntN(len(table)/2)] = byte(random.Uint32())
		}
		if round > 15 {
			table[8+random.IntN(64)] = byte(random.Uint32())
		}
		toolchain.WriteFile(t, path+".damaged", content)
		if b, err := indexer.Open(path+".damaged", indexer.Options{}); err == nil {
			_, _ = b.Locate(t.Context(), addresses, nil) // any answer will do
			b.Close()
		}
	}
}
