//go:build tools

package discover

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/remote"
	"github.com/hotlens/hotlens/profile"
)

// splitBuild builds dir/app, whose debug info is in dir/app.debug.
func splitBuild(t *testing.T, dir string, flags ...string) indexer.Info {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "a.c"), []byte("#include <stdio.h>\nint main(void) { return fileno(stdin); }\n"), 0o600))
	toolchain.Run(t, dir, "gcc", append([]string{"-g", "a.c", "-o", "app"}, flags...)...)
	toolchain.Run(t, dir, "objcopy", "--only-keep-debug", "app", "app.debug")
	toolchain.Run(t, dir, "objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app")
	return identify(t, filepath.Join(dir, "app"))
}

func rename(t *testing.T, from, to string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(to), 0o700))
	must(t, os.Rename(from, to))
}

func TestDebugFile(t *testing.T) {
	for flag, places := range map[string][]string{
		"-Wl,--build-id=0x0123abcd": {
			"ws/bin/app.debug", "ws/bin/.debug/app.debug", "system/.build-id/01/23abcd.debug", "perf/.build-id/01/23abcd/debug", "ws/symbols/any name",
		},
		"-Wl,--build-id=none": {"ws/bin/.debug/app.debug", "ws/symbols/app.debug"},
	} {
		base := t.TempDir()
		isolate(t, base)
		app := splitBuild(t, filepath.Join(base, "ws/bin"), flag)
		splitBuild(t, filepath.Join(base, "ws/a"), "-O2", strings.Replace(flag, "0123", "4567", 1))
		find := func() (string, bool) {
			f := New(t.Context(), filepath.Join(base, "ws"), Options{})
			f.debugDir = filepath.Join(base, "system")
			return f.DebugFile(app, nil)
		}
		at := app.Path + ".debug"
		for _, place := range places {
			rename(t, at, filepath.Join(base, place))
			at = filepath.Join(base, place)
			if got, ok := find(); got != at || !ok {
				t.Errorf("%s: got %q, want %s", flag, got, place)
			}
		}
		must(t, os.Remove(at))
		rename(t, filepath.Join(base, "ws/a/app.debug"), app.Path+".debug")
		if got, ok := find(); ok {
			t.Errorf("%s: took %s, of another build", flag, got)
		}
	}
}

func TestSystemBinarysDebugFileIsFoundByName(t *testing.T) {
	root := t.TempDir()
	isolate(t, root)
	app := splitBuild(t, t.TempDir(), "-Wl,--build-id=0x0123abcd")
	at := app.Path + ".debug"
	app.Path = "/usr/bin/installed"
	for place, want := range map[string]bool{
		"unpacked/usr/lib/debug/.build-id/01/23abcd.debug": true, "a/app.debug": true, "a/installed.debug": true, "a/installed": true,
		"a/another name": false,
	} {
		rename(t, at, filepath.Join(root, place))
		at = filepath.Join(root, place)
		if got, ok := New(t.Context(), root, Options{}).DebugFile(app, nil); ok != want || ok && got != at {
			t.Errorf("%s: got %q, %v", place, got, ok)
		}
		if got, _ := New(t.Context(), root, Options{}).DebugFile(app, []indexer.Info{app}); got != at {
			t.Errorf("%s: got %q for a binary that the user named", place, got)
		}
	}
}

func TestBoltOutputDoesNotTakeItsInputsDebugFile(t *testing.T) {
	for _, flag := range []string{"-Wl,--build-id", "-Wl,--build-id=none"} {
		root := t.TempDir()
		splitBuild(t, root, flag)
		toolchain.Run(t, root, "gcc", "a.c", "-o", "app", "-Wl,--emit-relocs", flag)
		toolchain.Run(t, root, "objcopy", "--add-gnu-debuglink=app.debug", "app")
		toolchain.Run(t, root, "llvm-bolt", "app", "-o", "app.bolt")
		output := identify(t, filepath.Join(root, "app.bolt"))
		if got, ok := New(t.Context(), root, Options{}).DebugFile(output, nil); ok || output.DebugLink == "" {
			t.Errorf("%s: link %q, debug file %q", flag, output.DebugLink, got)
		}
	}
}

func TestCompanions(t *testing.T) {
	root := t.TempDir()
	app := splitBuild(t, filepath.Join(root, "x"))
	splitBuild(t, filepath.Join(root, "y"), "-O2")
	toolchain.Run(t, root, "dwz", "-m", "common.debug", "x/app.debug", "y/app.debug")
	_, id, _ := strings.Cut(toolchain.Run(t, root, "readelf", "-n", "common.debug"), "Build ID: ")
	rename(t, filepath.Join(root, "common.debug"), filepath.Join(root, "z/common.debug"))
	write(t, root, "x/common.debug", "x/a.dwo", "y/a.dwo", "y/obj/a.dwo")
	find := New(t.Context(), root, Options{}).Companions(app)
	for companion, want := range map[indexer.Companion]string{
		{Name: "/ci/common.debug", BuildID: strings.TrimSpace(id)}: "z/common.debug",
		{Name: "/ci/obj/a.dwo"}: "y/obj/a.dwo x/a.dwo y/a.dwo",
	} {
		if got := relative(root, find(companion)...); got != want {
			t.Errorf("%v: got %q, want %q", companion, got, want)
		}
	}
}

// startDebuginfod serves dir with elfutils' server, and waits until it knows the build ID.
func startDebuginfod(t *testing.T, dir, id string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	must(t, listener.Close())
	t.Setenv("DEBUGINFOD_URLS", "") // or it would pass questions on
	server := toolchain.Command(t.Context(), dir, "debuginfod", "-F", "-d", ":memory:", "-p", port, dir)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	deadline := time.Now().Add(30 * time.Second)
	for _, kind := range []string{"debuginfo", "executable"} {
		for remote.Download(t.Context(), io.Discard, fmt.Sprintf("http://%s/buildid/%s/%s", address, id, kind), nil) != nil {
			if time.Sleep(50 * time.Millisecond); time.Now().After(deadline) {
				t.Fatal("debuginfod did not start")
			}
		}
	}
	return "http://" + address
}

// confined reports whether the test has a network of its own, with nothing but
// loopback. If not, it runs the test again in one.
func confined(t *testing.T) bool {
	t.Helper()
	const variable = "HOTLENS_TEST_CONFINED"
	if os.Getenv(variable) != "" {
		toolchain.Run(t, "", "ip", "link", "set", "lo", "up")
		return true
	}
	t.Setenv(variable, "1")
	again := toolchain.Command(t.Context(), "", "unshare", "--map-root-user", "--net", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	if out, err := again.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

func TestDebuginfod(t *testing.T) {
	if !confined(t) { // elfutils 0.188 listens on every interface, and has no option not to
		return
	}
	served, root := t.TempDir(), t.TempDir()
	isolate(t, root)
	id := splitBuild(t, served).BuildID
	server := startDebuginfod(t, served, id)
	module := profile.Module{Path: "/elsewhere/app", BuildID: id}

	t.Setenv("DEBUGINFOD_URLS", server)
	options := Options{CacheDir: t.TempDir()}
	if got := slices.Collect(New(t.Context(), root, options).Module(module, "", nil)); got != nil {
		t.Errorf("found %v with no server in the settings", got)
	}

	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Please log in") }))
	defer broken.Close()
	for _, test := range []struct {
		servers  []string
		warnings int
	}{{[]string{broken.URL, server + "/"}, 1}, {[]string{broken.URL}, 0}} { // The second time, the cache has both files.
		options.Debuginfod = test.servers
		f := New(t.Context(), root, options)
		binaries := slices.Collect(f.Module(module, "", nil))
		if len(binaries) != 1 {
			t.Fatalf("binaries: %v; %v", binaries, f.Warnings())
		}
		path, ok := f.DebugFile(binaries[0], nil)
		if !ok || len(f.Warnings()) != test.warnings {
			t.Fatalf("debug file %q; %v", path, f.Warnings())
		}
		toolchain.Run(t, served, "cmp", path, "app.debug")
	}
}
