//go:build tools

package indexer_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestLambdaIsDeclaredWhereItIsWritten(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "a.cpp"), `volatile int sink;
int main(int n, char **) {
  auto inlined = [&] {
    sink = n * 3;
  };
  auto called = [](int x) __attribute__((noinline)) {
    sink = x * 5;
  };
  inlined();
  called(n);
}
`)
	toolchain.Run(t, dir, "g++", "-O2", "-g", "-o", "app", "a.cpp")
	b := openApp(t, dir, indexer.Options{})
	var addresses []indexer.Address
	for _, s := range b.Symbols().All() {
		for offset := range s.Size {
			addresses = append(addresses, s.Address+indexer.Address(offset))
		}
	}
	slices.Sort(addresses)
	declared := map[uint32]uint32{} // by the line of the code
	for _, l := range locate(t, b, slices.Compact(addresses)).Of {
		if l.Scope != nil {
			_, declared[l.Line] = l.Scope.Function.Declaration()
		}
	}
	if declared[4] != 3 || declared[7] != 6 {
		t.Errorf("the lambdas of lines 3 and 6 are declared on lines %d and %d", declared[4], declared[7])
	}
}

// gcc describes a local class's methods within the function around them, which a walk may leap over.
func TestNestedFunctionIsFoundWithoutTheOneAroundIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "a.cpp"), `volatile int sink;
void before() { sink = 1; }
void outer(int n) {
  struct Local { static void nested(int x) { sink = x * 5; } };
  Local::nested(n);
}
int main(int n, char **) { before(); outer(n); }
`)
	toolchain.Run(t, dir, "g++", "-O0", "-g", "-o", "app", "a.cpp")
	b := openApp(t, dir, indexer.Options{})
	nested := b.Symbols().Named("_ZZ5outeriEN5Local6nestedEi")
	if len(nested) != 1 {
		t.Fatalf("%d symbols for the nested function", len(nested))
	}
	if l := locate(t, b, []indexer.Address{nested[0].Address}).Of[0]; l.Scope == nil || l.Scope.Function.Line != 4 {
		t.Errorf("its scope is %+v, want the function of line 4", l.Scope)
	}
}
