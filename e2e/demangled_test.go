//go:build tools

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// The overloads, the instances of std::sort and the lambdas all lose what tells them apart when perf prints their names.
const overloadedProgram = `#include <algorithm>
#include <vector>
namespace {
__attribute__((noinline)) unsigned mix(unsigned x) { for (int i = 0; i < 9; i++) x = x * x + 3; return x; }
__attribute__((noinline)) unsigned mix(unsigned x, int n) { for (int i = 0; i < n; i++) x = x * x + 5; return x; }
}
int main(int argc, char **) {
  std::vector<unsigned> v;
  for (unsigned i = 0; i < 200000; i++) v.push_back(mix(i) ^ mix(i, argc + 8) >> 7);
  std::sort(v.begin(), v.end(), [](unsigned a, unsigned b) { return a % 1000 < b % 1000; });
  std::sort(v.begin(), v.end());
  return v[5] == 7;
}
`

const genericProgram = `use std::collections::BTreeMap;
fn main() {
    let mut names: Vec<String> = (0..50000u64).map(|i| format!("k{}", i * 2654435761 % 9973)).collect();
    names.sort();
    let mut counts = BTreeMap::new();
    for name in &names { *counts.entry(name.to_uppercase()).or_insert(0) += 1; }
    println!("{}", counts.len());
}
`

func TestPlainPerfScriptWithDemangledNames(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ compiler, optimize, file, program string }{
		{"g++", "-O2", "main.cpp", overloadedProgram},
		{"rustc", "-O", "main.rs", genericProgram},
	} {
		t.Run(test.compiler, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			toolchain.WriteFile(t, filepath.Join(dir, test.file), test.program)
			toolchain.Run(t, dir, test.compiler, test.optimize, "-g", test.file, "-o", "app")
			record(t, dir, "-g", "-e", "cpu-clock:u", "./app")
			stacks := readStacks(t, toolchain.Run(t, dir, "perf", "script", "--no-inline", "--no-demangle"))
			want := map[string]uint64{}
			for line, weight := range weighStacks(t, dir, slices.DeleteFunc(stacks, func(s *stack) bool {
				return len(s.frames) == 0 || filepath.Base(s.frames[0].path) != "app"
			})).flat {
				want[fmt.Sprint(filepath.Base(line.Path), ":", line.Number)] += weight
			}

			toolchain.WriteFile(t, filepath.Join(dir, "perf.txt"), toolchain.Run(t, dir, "perf", "script", "--hide-call-graph"))
			got := map[string]uint64{}
			for _, line := range reportIn(t, dir, "perf.txt").Lines {
				got[fmt.Sprint(filepath.Base(line.Path), ":", line.Line)] += line.Count
			}
			maps.DeleteFunc(got, func(line string, _ uint64) bool { return want[line] == 0 }) // those of shared libraries
			if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
				t.Errorf("(-llvm-symbolizer +hotlens):\n%s", diff)
			}
		})
	}
}
