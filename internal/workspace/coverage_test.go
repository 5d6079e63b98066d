package workspace

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

func coverageFolder(t *testing.T) string {
	root := toolchain.Copy(t, "profile/testdata/counts")
	toolchain.WriteFile(t, filepath.Join(root, "gocover", "go.mod"), "module example.com/gocover\n")
	return root
}

func TestCoverageAgreesWithItsTools(t *testing.T) {
	root := coverageFolder(t)
	listed := func(name, pattern string) map[int]uint64 {
		counts, re := map[int]uint64{}, regexp.MustCompile(pattern)
		for _, match := range re.FindAllStringSubmatch(string(toolchain.ReadFile(t, filepath.Join(root, name))), -1) {
			line, _ := strconv.Atoi(match[re.SubexpIndex("line")])
			counts[line], _ = strconv.ParseUint(match[re.SubexpIndex("count")], 10, 64) // gcov writes 0 as #####
		}
		return counts
	}
	for _, test := range []struct {
		profile, source string
		want            map[int]uint64
		entries         map[int]uint64 // by the function's line
	}{
		{"loop.gcov.json", "loop.c", listed("loop.gcov.txt", `(?m)^ *(?P<count>\d+|#####): *(?P<line>\d+):`), map[int]uint64{4: 34, 12: 1}},
		{"loop.lcov", "loop.rs", listed("loop.llvm-cov.txt", `(?m)^ *(?P<line>\d+)\| *(?P<count>\d+)\|`), map[int]uint64{2: 34, 6: 1}},
		{"go.cover", "gocover/main.go", map[int]uint64{4: 1, 5: 1, 8: 100, 9: 100, 10: 34, 11: 34, 13: 66, 15: 1, 16: 0, 17: 0, 18: 1, 20: 0}, nil},
	} {
		now := time.Now().Add(time.Second)
		if err := os.Chtimes(filepath.Join(root, test.profile), now, now); err != nil {
			t.Fatal(err)
		}
		s := Load(t.Context(), Request{Root: root, Settings: config.Settings{Profiles: []string{test.profile}}}, nil)
		if s.Failure != nil || len(s.Warnings) > 0 || s.Heat.Metric.Method != symbolized.Coverage {
			t.Fatalf("%s: %v, %v", test.profile, s.Failure, s.Warnings)
		}
		got, entries := map[int]uint64{}, map[int]uint64{}
		for _, l := range s.File(filepath.Join(root, test.source)).Lines {
			got[l.Line] = l.Count
		}
		for _, f := range s.Heat.Functions {
			entries[f.Line] = f.Entries
		}
		if !maps.Equal(got, test.want) || !maps.Equal(entries, test.entries) {
			t.Errorf("%s: got lines %v and entries %v, want %v and %v", test.profile, got, entries, test.want, test.entries)
		}
	}
}

func TestASearchNeverPrefersCoverage(t *testing.T) {
	root := coverageFolder(t)
	path := func(name string) string { return filepath.Join(root, name) }
	long := time.Now().Add(-time.Hour)
	if err := errors.Join(os.Remove(path("instructions.callgrind")), os.Remove(path("parts.callgrind")), os.Chtimes(path("lines.cachegrind"), long, long)); err != nil {
		t.Fatal(err)
	}
	if s := Load(t.Context(), Request{Root: root}, nil); len(s.Offers) != 4 || s.Failure != nil || s.Profiles[0] != path("lines.cachegrind") {
		t.Errorf("loaded %v of %v (%v)", s.Profiles, s.Offers, s.Failure)
	}
	toolchain.WriteFile(t, path("lines.cachegrind"), "# callgrind format\nbroken\n")
	if s := Load(t.Context(), Request{Root: root}, nil); s.Failure == nil || s.Failure.Path != path("lines.cachegrind") {
		t.Errorf("with a broken profile, loaded %v (%v)", s.Profiles, s.Failure)
	}
	if err := os.Remove(path("lines.cachegrind")); err != nil {
		t.Fatal(err)
	}
	if s := Load(t.Context(), Request{Root: root}, nil); s.Failure != nil || s.Heat.Metric.Method != symbolized.Coverage {
		t.Errorf("with no profile, loaded %v (%v)", s.Profiles, s.Failure)
	}
}
