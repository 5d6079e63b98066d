package discover

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/profile"
)

// install copies one of the sieve fixtures to path.
func install(t *testing.T, fixture, path string) indexer.Info {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(toolchain.Root(t), "testdata", "sieve", fixture))
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, content, 0o600))
	return identify(t, path)
}

func identify(t *testing.T, path string) indexer.Info {
	t.Helper()
	info, err := indexer.Identify(path)
	must(t, err)
	return info
}

func pathsOf(base string, infos iter.Seq[indexer.Info]) string {
	var paths []string
	for info := range infos {
		paths = append(paths, info.Path)
	}
	return relative(base, paths...)
}

func TestSameBuildID(t *testing.T) {
	const short, sha1 = "0123456789abcdef", "0123456789abcdef0123456789abcdef01234567"
	for pair, want := range map[[2]string]bool{
		{short, strings.ToUpper(short)}: true, {short, short + strings.Repeat("0", 24)}: true, {sha1, sha1 + "89ab"}: true,
		{short, sha1}: false, {short, short + "00"}: false, {"", ""}: false, {"", strings.Repeat("0", 40)}: false,
	} {
		if SameBuildID(pair[0], pair[1]) != want || SameBuildID(pair[1], pair[0]) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}

func TestModule(t *testing.T) {
	base := t.TempDir()
	t.Setenv("PERF_BUILDID_DIR", filepath.Join(base, "perf"))
	in := func(path string) string { return filepath.Join(base, path) }
	given := []indexer.Info{install(t, "original/app.O0", in("given/other")), install(t, "original/app", in("given/copy"))}
	id := given[1].BuildID
	cached := "perf/.build-id/" + id[:2] + "/" + id[2:] + "/elf"
	for path, fixture := range map[string]string{
		"run/app": "changed/app", "ws/out/renamed": "original/app", "ws/app": "commented/app", "ws/testdata/app": "original/app", cached: "original/app",
	} {
		install(t, fixture, in(path))
	}
	module := profile.Module{Path: in("run/app"), BuildID: id + strings.Repeat("0", perfIDLength-len(id))}
	f := New(t.Context(), in("ws"), Options{})
	for range f.Module(module, "", nil) {
		break
	}
	if f.Folders() != nil {
		t.Error("it walked the tree before trying the recorded path")
	}
	if got, want := pathsOf(base, f.Module(module, "", given)), "given/copy run/app ws/out/renamed "+cached+" ws/app"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for near, want := range map[string]string{"ws/out/p": "ws/out/renamed ws/app", "run/p": "run/app ws/app ws/out/renamed"} {
		if got := pathsOf(base, slices.Values(f.Binaries(in(near)))); got != want {
			t.Errorf("near %s: %s, want %s", near, got, want)
		}
	}
}

func TestBoltInputs(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PERF_BUILDID_DIR", root)
	output := install(t, "original/app.bolt", filepath.Join(root, "opt/app.bolt"))
	wrong := install(t, "changed/app", filepath.Join(root, "opt/app"))
	for path, fixture := range map[string]string{
		"opt/app.instr": "original/app.instr", "app": "original/app", "opt/beside": "original/app", "far/away": "original/app",
	} {
		install(t, fixture, filepath.Join(root, path))
	}
	if got := pathsOf(root, New(t.Context(), root, Options{}).BoltInputs(output, []indexer.Info{wrong})); got != "app opt/beside far/away" {
		t.Errorf("got %s", got)
	}
}
