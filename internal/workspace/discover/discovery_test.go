package discover

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const fdata = "=1 main 10 1 main 20 0 5;"

func relative(root string, paths ...string) string {
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(paths, " "), root+string(filepath.Separator), ""))
}

func profilesOf(f *Finder) (groups []string) {
	for _, p := range f.Profiles() {
		groups = append(groups, relative(f.root, p.Paths...))
	}
	return groups
}

func TestProfiles(t *testing.T) {
	root := t.TempDir()
	for name, second := range map[string]int64{
		"build/Any Name.txt": 9, "run.fdata.7.fdata": 1, "run.fdata.81.fdata": 8, "other.7.fdata": 7, "perf.data": 5, "perf.data.old": 6,
		"a/tie": 3, "tie2": 3, "tie1": 3, "testdata/p": 9, "a/vendor/b/p": 9, "node_modules/p": 9, ".git/p": 9, "cache/p": 9,
	} {
		write(t, root, name+fdata)
		must(t, os.Chtimes(filepath.Join(root, name), time.Time{}, time.Unix(second, 0)))
	}
	write(t, root, ".gitignore=build", "notes.txt=no profile", "empty=", "notes.fdata=no profile", "running.fdata=")
	must(t, os.Chtimes(filepath.Join(root, "notes.fdata"), time.Time{}, time.Unix(2, 0)))
	f := New(t.Context(), root, Options{CacheDir: filepath.Join(root, "cache")})
	want := []string{
		"running.fdata", "build/Any Name.txt", "run.fdata.7.fdata run.fdata.81.fdata", "other.7.fdata",
		"perf.data", "perf.data.old", "tie1", "tie2", "a/tie", "notes.fdata",
	}
	if diff := cmp.Diff(want, profilesOf(f)); diff != "" {
		t.Error(diff)
	}
	if w := f.Warnings(); len(w) != 0 {
		t.Errorf("warnings: %v", w)
	}
	if got := f.Folders(); got[0] != root || relative(root, got[1:]...) != "a build" {
		t.Errorf("folders: %v", got)
	}
}

func TestLimitsCostTheLeastLikelyFiles(t *testing.T) {
	root := t.TempDir()
	write(t, root, "a.txt"+fdata, "b.txt", "deep/z.fdata"+fdata)
	for bound, want := range map[limits]string{{entries: 2, heads: 9}: "a.txt", {entries: 9, heads: 1}: "deep/z.fdata"} {
		f := New(t.Context(), root, Options{})
		f.limits = bound
		if got, w := profilesOf(f), f.Warnings(); !slices.Equal(got, []string{want}) || len(w) != 1 || w[0].Code != "discovery-limit" {
			t.Errorf("%+v: found %v, warned %v", bound, got, w)
		}
	}
}

func TestPatterns(t *testing.T) {
	root := filepath.Join(t.TempDir(), "odd [name]")
	write(t, root, "a.fdata", "b[1].fdata", "x/y/c.fdata", "x/folder.fdata/d")
	paths, unmatched := Expand(root, []string{"b[1].fdata", filepath.Join(root, "x/**/*.fdata"), "./*.fdata", "none", "["})
	if got := relative(root, paths...); got != "b[1].fdata x/y/c.fdata a.fdata" || !slices.Equal(unmatched, []string{"none", "["}) {
		t.Errorf("got %s, unmatched %v", got, unmatched)
	}
	for pattern, want := range map[string]string{"x/a": "", "new/*": "new", "x/y*/*": "x x/y", "x/**/a": "x x/folder.fdata x/y"} {
		if got := relative(root, PatternFolders(root, pattern)...); got != want {
			t.Errorf("folders of %s: %q, want %q", pattern, got, want)
		}
	}
}

// BenchmarkDiscovery searches 300,000 files in 10,000 folders. A tenth have names that say nothing.
func BenchmarkDiscovery(b *testing.B) {
	root := b.TempDir()
	for i := range 300_000 {
		extension := []string{".txt", ".c", ".h", ".o", ".cpp", ".d", ".h", ".o", ".py", ".c"}[i%10]
		write(b, root, fmt.Sprintf("%d/%d/%d/file%d%s", i/30000, i/1500%20, i/30%50, i, extension))
	}
	write(b, root, "9/19/49/run"+fdata)
	for b.Loop() {
		if got := New(b.Context(), root, Options{}).Profiles(); len(got) != 1 {
			b.Fatalf("found %v", got)
		}
	}
}
