package discover

import (
	"crypto/md5"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
)

// write makes files under dir from "name" or "name=content", where ";" ends a line.
// A file with no content given holds its own name.
func write(t testing.TB, dir string, files ...string) {
	t.Helper()
	for _, file := range files {
		name, content, ok := strings.Cut(file, "=")
		if !ok {
			content = name
		}
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(strings.ReplaceAll(content, ";", "\n")), 0o600))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate hides the machine's toolchains and caches behind folders in base.
func isolate(t *testing.T, base string) {
	for variable, dir := range map[string]string{
		"GOROOT": "goroot", "GOMODCACHE": "modcache", "CARGO_HOME": "cargo", "RUSTUP_HOME": "rustup", "PERF_BUILDID_DIR": "perf",
	} {
		t.Setenv(variable, filepath.Join(base, dir))
	}
}

func TestSources(t *testing.T) {
	const program, edited, other = "=first line;second line;third line", "=a new line;first line;second line", "=nothing alike"
	for _, test := range []struct {
		name      string
		files     string // relative to the root, parted by ", "
		sourceMap map[string]string
		// Each is "RECORDED[#CONTENT] -> RESULT". The content gives the checksum, and
		// $ is the root's parent. The result is a path, "missing" or "tie".
		want   []string
		noWalk bool
	}{
		{name: "in place", files: "a.c, sub/a.c", want: []string{"$/ws/a.c#sub/a.c -> a.c", "sub/a.c -> sub/a.c", "<built-in> -> missing"}, noWalk: true},
		{name: "Bazel", files: "lib/a.c, x/lib/a.c", want: []string{"/proc/self/cwd/lib/a.c -> lib/a.c"}, noWalk: true},
		{name: "built elsewhere", files: "src/a.c, src/b.c, test/a.c, vendor/z/z.c",
			want: []string{"/ci/p/src/a.c -> src/a.c", "/ci/p/src/b.c -> src/b.c", "/ci/p/vendor/z/z.c -> vendor/z/z.c", "/ci/p/src/gone.c -> missing"}},
		{name: "built on Windows", files: "src/a.c", want: []string{`C:\p\src\a.c -> src/a.c`}},
		{name: "container", files: "main.c", want: []string{"/usr/src/app/main.c -> main.c"}},
		{name: "lone file in a subfolder", files: "src/main.c", want: []string{"/tmp/build/main.c -> src/main.c"}},
		{name: "relative to a build folder", files: "base/a.c, main.c", want: []string{"../../base/a.c -> base/a.c", "../../main.c -> main.c"}},
		{name: "root is the build folder", files: "../src/a.c", want: []string{"../src/a.c -> ../src/a.c"}},
		{name: "longest suffix", files: "p/x/util.c, p/y/util.c", want: []string{"/ci/x/util.c -> p/x/util.c", "/ci/y/util.c -> p/y/util.c"}},
		{name: "whole path beats deeper namesake", files: "src/a.c, old/p/src/a.c", want: []string{"/ci/p/src/a.c -> src/a.c"}},
		{name: "tie", files: "x/src/a.c, y/src/a.c", want: []string{"/ci/src/a.c -> tie"}},
		{name: "tie of a relative name", files: "x/a.c, y/a.c", want: []string{"a.c -> tie"}},
		{name: "checksum breaks a tie", files: "x/a.c, y/a.c=one\r;two", want: []string{"/ci/a.c#one\ntwo -> y/a.c"}},
		{name: "checksum beats the root's file", files: "a.c, y/a.c", want: []string{"a.c#y/a.c -> y/a.c"}},
		{name: "batch breaks a tie", files: "x/a.c, y/a.c, y/b.c", want: []string{"/ci/a.c -> y/a.c", "/ci/b.c -> y/b.c"}},
		{name: "batch outvotes the root's file", files: "a.c, y/a.c, y/b.c, y/c.c", want: []string{"a.c -> y/a.c", "b.c -> y/b.c", "c.c -> y/c.c"}},
		{name: "edited file beats its backup", files: "a.c, b.c, c.c, old/a.c",
			want: []string{"/ci/a.c#old/a.c -> a.c", "/ci/b.c#b.c -> b.c", "/ci/c.c#c.c -> c.c"}},
		{name: "system headers", files: "include/stdio.h, string.h, sys/types.h", want: []string{
			"/sdk/usr/include/stdio.h -> missing", "/sdk/usr/include/string.h -> missing", "/sdk/usr/include/sys/types.h -> missing"}},
		{name: "installed system header", files: "../usr/include/a.h" + program + ", a.h" + program, want: []string{"$/usr/include/a.h -> ../usr/include/a.h"}, noWalk: true},
		{name: "sysroot in the workspace", files: "root/usr/include/a.h, a.h", want: []string{"/sdk/usr/include/a.h -> root/usr/include/a.h"}},
		{name: "library beside a project in place", files: "main.c, src/util.c, hash.c",
			want: []string{"$/ws/main.c -> main.c", "/opt/z/src/util.c -> missing", "./misc/hash.c -> missing"}},
		{name: "library beside a moved project", files: "src/main.c, src/util.c",
			want: []string{"/ci/src/main.c -> src/main.c", "/ci/src/util.c -> src/util.c", "/opt/z/src/util.c -> missing", "/ci/deps/src/util.c -> missing"}},
		{name: "library alone", files: "src/malloc.c",
			want: []string{"malloc/malloc.c -> missing", "stdlib/msort.c -> missing", "csu/libc-start.c -> missing", "libio/fileops.c -> missing"}},
		{name: "part of the project built elsewhere", files: "main.c, codec/a.c", want: []string{"$/ws/main.c -> main.c", "/ci/codec/a.c -> codec/a.c"}},
		{name: "many missing generated files", files: "main.c",
			want: []string{"/ci/main.c -> main.c", "/ci/gen/a.c -> missing", "/ci/gen/b.c -> missing", "/ci/gen/c.c -> missing"}},
		{name: "copied checkout", files: "../old/a.c" + program + ", a.c" + edited + ", ../old/b.c, b.c" + other + ", ../old/only.c",
			want: []string{"$/old/a.c -> a.c", "$/old/b.c -> b.c", "$/old/only.c -> ../old/only.c"}},
		{name: "unrelated file outside", files: "../lib/a.c" + program + ", a.c" + other, want: []string{"$/lib/a.c -> ../lib/a.c"}},
		{name: "copy in the build folder", files: "../inc/a.h" + program + ", inc/a.h" + program + ", ../b.c", want: []string{"$/inc/a.h -> ../inc/a.h", "$/b.c -> ../b.c"}},
		{name: "source map", files: "x/a.c, y/a.c, y/b.c", sourceMap: map[string]string{"/ci/": "x", "/ci/sub": "y", "/c": "y"},
			want: []string{"/ci/a.c -> x/a.c", "/ci/sub/a.c -> y/a.c", "/ci/b.c -> missing"}, noWalk: true},
		{name: "Rust", files: "src/main.rs, src/lib.rs, src/ptr/mod.rs, library/alloc/src/vec.rs, ../cargo/registry/src/index.x/a-1.0.0/src/lib.rs, " +
			"../rustup/toolchains/t/lib/rustlib/src/rust/library/std/src/rt.rs, ../rustup/toolchains/t/lib/rustlib/multirust-channel-manifest.toml=1.0.0 (012345678 date)",
			want: []string{
				"/ci/src/main.rs -> src/main.rs", "/rustc/0123456789ab/library/core/src/ptr/mod.rs -> missing",
				"/rustc/0123456789ab/library/alloc/src/vec.rs -> library/alloc/src/vec.rs",
				"/rustc/0123456789ab/library/std/src/rt.rs -> ../rustup/toolchains/t/lib/rustlib/src/rust/library/std/src/rt.rs",
				"/rustc/ffffffffffff/library/std/src/rt.rs -> missing",
				"/ci/.cargo/registry/src/index.x/a-1.0.0/src/lib.rs -> ../cargo/registry/src/index.x/a-1.0.0/src/lib.rs",
				"/ci/.cargo/registry/src/index.x/b-1.0.0/src/lib.rs -> missing"}},
		{name: "Go with -trimpath", files: "go.mod=module example.com/app // mine;replace (;example.com/near => ../near;), work/w.go, runtime/proc.go, ../near/n.go, " +
			"vendor/modules.txt=# example.com/v v1.0.0, vendor/example.com/v/v.go, ../modcache/example.com/!big@v1.2.0/b.go, ../goroot/src/runtime/proc.go",
			want: []string{
				"example.com/app/work/w.go -> work/w.go", "runtime/proc.go -> ../goroot/src/runtime/proc.go", "example.com/near@v0.0.0/n.go -> ../near/n.go",
				"example.com/v@v1.0.0/v.go -> vendor/example.com/v/v.go", "example.com/Big@v1.2.0/b.go -> ../modcache/example.com/!big@v1.2.0/b.go",
				"/ci/go/pkg/mod/example.com/!big@v1.2.0/b.go -> ../modcache/example.com/!big@v1.2.0/b.go"}, noWalk: true},
		{name: "cgo with -trimpath", files: "go.mod=module example.com/app, work.c, sub/work.c, ../modcache/example.com/lib@v1.2.0/b.c, ../goroot/src/runtime/proc.go, ../goroot/src/runtime/cgo/gcc_util.c",
			want: []string{
				"/_/example.com/app/work.c -> work.c", "/_/example.com/lib@v1.2.0/b.c -> ../modcache/example.com/lib@v1.2.0/b.c",
				"/_/GOROOT/src/runtime/cgo/gcc_util.c -> ../goroot/src/runtime/cgo/gcc_util.c"}, noWalk: true},
		{name: "origins of generated code", files: "build/gen.c, src/parser.y, lib/util.c, src/other.l, views/a.tmpl, x/b.tmpl, y/b.tmpl",
			want: []string{
				"$/ws/build/gen.c -> build/gen.c", "$/ws/build/parser.y -> src/parser.y", "a.tmpl -> views/a.tmpl", "b.tmpl -> tie",
				"$/ws/build/util.c -> missing", "/opt/z/other.l -> missing"}},
		{name: "Go module in a subfolder", files: "svc/go.mod=module example.com/svc, svc/main.go, main.go, vendor/example.com/v/v.go",
			want: []string{"example.com/svc/main.go -> svc/main.go", "example.com/v@v2.0.0/v.go -> missing"}},
		{name: "another machine's GOROOT", files: "main.go, sort/sort.go",
			want: []string{"/ci/main.go -> main.go", "/sdk/src/runtime/proc.go -> missing", "/sdk/src/sort/sort.go -> missing"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			base := t.TempDir()
			root := filepath.Join(base, "ws")
			isolate(t, base)
			must(t, os.Mkdir(root, 0o700))
			write(t, root, strings.Split(test.files, ", ")...)
			var files []indexer.File
			for _, line := range test.want {
				recorded, _, _ := strings.Cut(line, " -> ")
				recorded, content, hasSum := strings.Cut(recorded, "#")
				file := indexer.File{Path: strings.Replace(recorded, "$", filepath.ToSlash(base), 1)}
				if hasSum {
					file.MD5 = fmt.Sprintf("%x", md5.Sum([]byte(content)))
				}
				files = append(files, file)
			}
			f := New(t.Context(), root, Options{SourceMap: test.sourceMap})
			for i, source := range f.Sources(files) {
				if got := describe(root, source); !strings.HasSuffix(test.want[i], " -> "+got) || !filepath.IsAbs(source.Path) || source.Found != (source.Cure == "") {
					t.Errorf("want %s, got %s: %+v", test.want[i], got, source)
				}
				if source.Ties != nil {
					checkCureSettles(t, root, files[i], source)
				}
			}
			if test.noWalk && f.Folders() != nil {
				t.Error("it walked the tree")
			}
		})
	}
}

func describe(root string, s Source) string {
	switch {
	case s.Ties != nil:
		return "tie"
	case !s.Found:
		return "missing"
	}
	rel, _ := filepath.Rel(root, s.Path)
	return filepath.ToSlash(rel)
}

func checkCureSettles(t *testing.T, root string, file indexer.File, tie Source) {
	t.Helper()
	line := regexp.MustCompile(`"(.*)" = "(.*)"`).FindStringSubmatch(tie.Cure)
	if line == nil {
		t.Fatalf("no sourceMap line in %q", tie.Cure)
	}
	got := New(t.Context(), root, Options{SourceMap: map[string]string{line[1]: line[2]}}).Sources([]indexer.File{file})[0]
	if !got.Found || got.Path != tie.Ties[0] {
		t.Errorf("with %s: %+v", line[0], got)
	}
}
