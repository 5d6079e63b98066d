//go:build tools

package e2e

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

const coroutineProgram = `#include <coroutine>
volatile unsigned sink;
struct Stream {
	struct promise_type {
		Stream get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
		std::suspend_always initial_suspend() { return {}; }
		std::suspend_always final_suspend() noexcept { return {}; }
		std::suspend_always yield_value(unsigned) { return {}; }
		void return_void() {}
		void unhandled_exception() {}
	};
	std::coroutine_handle<promise_type> handle;
};
__attribute__((noinline)) Stream numbers() {
	for (;;) {
		for (int i = 0; i < 10; i++)
			sink = sink * 3 + i;
		co_yield 0;
	}
}
int main() {
	Stream stream = numbers();
	for (int i = 0; i < 50; i++)
		stream.handle.resume();
}
`

func TestSampleProfileOfACoroutine(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{withProbes, uniqueNames} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			toolchain.WriteFile(t, filepath.Join(dir, "main.cpp"), coroutineProgram)
			toolchain.Run(t, dir, "clang++", "-std=c++20", "-O1", "-g", "-no-pie", flag, "main.cpp", "-o", "app")
			r := sampled(t, dir)
			binary, err := indexer.Open(filepath.Join(dir, "app"), indexer.Options{})
			must(t, err)
			defer binary.Close()

			// After release 22, llvm-profgen lists the parts under the coroutine's own name. So does 22, given a copy whose names end there.
			merged := toolchain.ReadFile(t, filepath.Join(dir, "app"))
			if flag != withProbes {
				merged = bytes.ReplaceAll(merged, []byte("numbersv.resume"), []byte("numbersv\x00resume"))
			}
			toolchain.WriteFile(t, filepath.Join(dir, "merged"), merged)

			// Sampling sees the hot part, and seldom the function that only creates the coroutine.
			for name, seen := range map[string]*regexp.Regexp{"all": regexp.MustCompile(``), "only the resumed part": regexp.MustCompile(`resume$`)} {
				r.rewrite(t, "run/preagg.txt", "counts", func(lines []string) []string {
					return asUnsymbolized(slices.DeleteFunc(lines, func(line string) bool {
						address, _ := strconv.ParseUint(strings.Fields(line)[1], 16, 64)
						f := binary.Symbols().At(indexer.Address(address))
						return f == nil || !seen.MatchString(f.Name)
					}))
				})
				r.profgen(t, "app", "app.txt", "--unsymbolized-profile=counts", "--use-offset=0")
				r.profgen(t, "merged", "merged.txt", "--unsymbolized-profile=counts", "--use-offset=0")
				for _, profile := range []string{"app.txt", "merged.txt"} {
					report := r.report(t, "app", profile)
					loop := slices.IndexFunc(report.Lines, func(l truth.ReportLine) bool { return l.Line == 17 && strings.HasSuffix(l.Path, "main.cpp") })
					if loop < 0 || report.Lines[loop].Count != 500 || report.Lines[loop].Stale {
						t.Errorf("%s, %s: the loop ran 500 times, but the lines are %+v", name, profile, report.Lines)
					}
					for _, l := range report.Lines {
						if ran := r.counts.Lines[truth.Line{Path: l.Path, Number: l.Line}]; !l.Derived && l.Count > ran {
							t.Errorf("%s, %s: %s:%d has %d, but ran %d times", name, profile, l.Path, l.Line, l.Count, ran)
						}
					}
				}
			}
		})
	}
}
