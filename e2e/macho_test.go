//go:build tools

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A macProject is the program of testdata/macho, built as a universal file, with a profile of one of its slices.
type macProject struct {
	project
	arch string
}

func newMacProject(t *testing.T, arch string) macProject {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(toolchain.Root(t), "testdata/macho/src"))))
	p := macProject{project{T: t, dir: dir, cache: t.TempDir()}, arch}
	p.build()
	p.writeProfile()
	return p
}

func (p macProject) compile(arch string) {
	for _, source := range []string{"main.cc", "a/part.c", "b/choose.c"} {
		toolchain.Run(p, p.dir, "clang", "--target="+arch+"-apple-macos13", "-g", "-O2", "-c", source, "-o", arch+"-"+filepath.Base(source)+".o")
	}
}

func (p macProject) build() {
	for _, arch := range []string{"arm64", "x86_64"} {
		p.compile(arch)
		toolchain.Run(p, p.dir, "clang", "--target="+arch+"-apple-macos13", "-fuse-ld=lld", "-nostdlib", "-Wl,-undefined,dynamic_lookup",
			arch+"-main.cc.o", arch+"-part.c.o", arch+"-choose.c.o", "-o", filepath.Join(p.cache, arch))
	}
	toolchain.Run(p, p.dir, "llvm-lipo", "-create", filepath.Join(p.cache, "arm64"), filepath.Join(p.cache, "x86_64"), "-output", "app")
}

var disassembledLine = regexp.MustCompile(`(?m)^([0-9a-f]+):\s+(.*)$`)

// instructions returns llvm-objdump's address and text of each instruction of a function.
func (p macProject) instructions(symbol string) (addresses []uint64, texts []string) {
	listing := toolchain.Run(p, p.dir, "llvm-objdump", "--macho", "-d", "--no-show-raw-insn", "--arch="+p.arch, "--dis-symname", symbol, "app")
	for _, m := range disassembledLine.FindAllStringSubmatch(listing, -1) {
		addresses, texts = append(addresses, number(p.T, m[1], 16)), append(texts, m[2])
	}
	return addresses, texts
}

// addressOf returns the last instruction of a function that mentions something.
func (p macProject) addressOf(symbol, pattern string) uint64 {
	addresses, texts := p.instructions(symbol)
	for i, text := range slices.Backward(texts) {
		if regexp.MustCompile(pattern).MatchString(text) {
			return addresses[i]
		}
	}
	p.Fatalf("%s has no %s: %q", symbol, pattern, texts)
	return 0
}

// The statements that writeProfile gives samples to.
const (
	inSpin   = "return repeat(times"
	inDigest = "sum = step(sum)"
	inMain   = `printf("%u`
)

func (p macProject) uuid() string {
	uuid := regexp.MustCompile(`UUID: (\S+) \(` + p.arch + `\)`).FindStringSubmatch(toolchain.Run(p, p.dir, "llvm-dwarfdump", "--uuid", "app"))[1]
	return strings.ReplaceAll(uuid, "-", "")
}

// writeProfile writes what samply would: 600 samples in spin's division, 300 on digest's call, and 100 in the system's printf.
func (p macProject) writeProfile() {
	const base = 0x100000000
	caller := func(callee string) uint64 { return p.addressOf("_main", callee) + 3 - base }
	toolchain.WriteFile(p, filepath.Join(p.dir, "profile.json"), fmt.Sprintf(`{
		"meta": {"interval": 1, "preprocessedProfileVersion": 49, "product": "app"},
		"libs": [{"path": "/Users/me/project/app", "codeId": %q, "arch": %q},
			{"path": "/usr/lib/system/libsystem_c.dylib", "codeId": "0123456789ABCDEF0123456789ABCDEF", "arch": "arm64e"},
			{"path": "/usr/lib/dyld", "codeId": "123456789ABCDEF0123456789ABCDEF0", "arch": "arm64e"}],
		"threads": [{"name": "app", "processName": "app", "pid": "7", "tid": "7",
			"samples": {"length": 3, "weightType": "samples", "stack": [2, 4, 6], "time": [0, 600, 900], "weight": [600, 300, 100]},
			"stackTable": {"frame": [0, 1, 2, 3, 4, 5, 6], "prefix": [null, 0, 1, 0, 3, 0, 5]},
			"frameTable": {"address": [24575, %d, %d, %d, %d, %d, 4096], "func": [2, 0, 0, 0, 0, 0, 1]},
			"funcTable": {"resource": [0, 1, 2]}, "resourceTable": {"lib": [0, 1, 2]}}]}`,
		p.uuid(), p.arch,
		caller("spin"), p.addressOf("__ZN4work4spinEi", `msub|\$0x3f1`)-base,
		caller("digest"), p.addressOf("_digest", "_step")-base, caller("printf")))
}

// expect checks the own cost of every line that has some, and the codes of the warnings.
func (p macProject) expect(step string, staleSpin bool, warnings ...string) {
	p.Helper()
	var report struct {
		Lines []struct {
			Path      string
			Line, Own int
			Stale     bool
		}
		Warnings []struct{ Code, Message string }
	}
	p.hotlens(&report, "report")
	describe := func(path string, line int, stale bool) string { return fmt.Sprint(path, ":", line, " stale=", stale) }
	statement := func(file, text string, stale bool) string {
		line := p.lineOf(file, text)
		return describe(line.Path, line.Number, stale)
	}
	got, want := map[string]int{}, map[string]int{
		statement("main.cc", inSpin, staleSpin): 600, statement("a/part.c", inDigest, false): 300, statement("main.cc", inMain, false): 100,
	}
	for _, l := range report.Lines {
		if l.Own > 0 {
			got[describe(l.Path, l.Line, l.Stale)] = l.Own
		}
	}
	var codes []string
	for _, w := range report.Warnings {
		codes = append(codes, w.Code)
	}
	if !maps.Equal(got, want) || !slices.Equal(codes, warnings) {
		p.Errorf("%s:\n got %v, %+v\nwant %v, %q", step, got, report.Warnings, want, warnings)
	}
}

func (p macProject) checkAssembly() {
	var listing struct{ Instructions []listedInstruction }
	p.hotlens(&listing, "annotate", "--asm", "--function", "digest")
	addresses, _ := p.instructions("_digest")
	var got []uint64
	for _, in := range listing.Instructions {
		got = append(got, number(p.T, in.Address[2:], 16))
		if isCall := got[len(got)-1] == p.addressOf("_digest", "_step"); isCall != (in.Count == 300) || isCall && !strings.Contains(in.Text, "step") {
			p.Errorf("got %+v", in)
		}
	}
	if !slices.Equal(got, addresses) {
		p.Errorf("the instructions are at %x, want %x", got, addresses)
	}
}

func (p macProject) checkLookup(flags ...string) {
	var answers json.RawMessage
	p.hotlens(&answers, slices.Concat([]string{"lookup", "--arch", p.arch, fmt.Sprintf("%x", p.addressOf("_digest", "_step"))}, flags)...)
	if want := fmt.Sprintf(`part.c", ?\s*"line": ?%d\b`, p.lineOf("a/part.c", inDigest).Number); !regexp.MustCompile(want).Match(answers) {
		p.Errorf("lookup %s: got %s", flags, answers)
	}
}

func TestMacProgramThroughEditsAndRebuilds(t *testing.T) {
	t.Parallel()
	for _, arch := range []string{"arm64", "x86_64"} {
		t.Run(arch, func(t *testing.T) {
			t.Parallel()
			p := newMacProject(t, arch)
			p.expect("as profiled", false)
			p.checkAssembly()
			p.checkLookup("--binary", "app")

			p.edit("main.cc", "namespace work {", "// A comment.\n\nnamespace work {")
			p.expect("after an edit", false)
			p.compile(arch)
			p.expect("after compiling without a link", false)
			p.build()
			p.expect("after a link that gives the same UUID", false)

			p.edit("main.cc", "unsigned seed = 5;", "unsigned first(unsigned x) { return x * x; }\nunsigned seed = 5;")
			p.build()
			p.expect("after all the code has moved", false)
			p.edit("mix.h", "rotate(x, 13)", "rotate(x, 11)")
			p.build()
			p.expect("after spin has changed", true, "binary-rebuilt")
		})
	}
}

func TestMacProgramWithItsDSYMAlone(t *testing.T) {
	t.Parallel()
	p := newMacProject(t, "x86_64")
	const bundle = "symbols/renamed.dSYM"
	must(t, os.MkdirAll(filepath.Join(p.dir, bundle, "Contents/Resources/DWARF"), 0o700))
	for _, arch := range []string{"arm64", "x86_64"} {
		toolchain.Run(t, p.cache, "dsymutil", "--flat", arch)
	}
	toolchain.Run(t, p.cache, "llvm-lipo", "-create", "arm64.dwarf", "x86_64.dwarf", "-output", filepath.Join(p.dir, bundle, "Contents/Resources/DWARF/other"))
	toolchain.Run(t, p.dir, "sh", "-c", "rm *.o")
	p.expect("as profiled", false)
	p.checkLookup("--binary", bundle)
	if _, err := toolchain.Output(toolchain.Command(t.Context(), p.dir, workshop.Hotlens(t), "lookup", "--no-cache", "--binary", "app", "1000")); err == nil || !strings.Contains(err.Error(), "--arch") {
		t.Errorf("lookup without a slice: %v", err)
	}
}

func TestMacProfileReachesAHover(t *testing.T) {
	t.Parallel()
	p, e := newMacProject(t, "arm64"), startServer(t)
	if status := e.OpenFolder(p.dir, nil); len(status.Warnings) > 0 {
		t.Errorf("the warnings are %+v", status.Warnings)
	}
	source := filepath.Join(p.dir, "main.cc")
	e.Open(source)
	check := func(statement string, parts ...string) {
		t.Helper()
		hover := e.Hover(source, p.lineOf("main.cc", statement).Number, 4)
		for _, part := range parts {
			if !strings.Contains(strings.ReplaceAll(hover, `\`, ""), part) {
				t.Errorf("the hover on %s lacks %q:\n%s", statement, part, hover)
			}
		}
	}
	check(inSpin, "60")
	check(inMain, "10", "libsystem_c")

	p.edit("mix.h", "rotate(x, 13)", "rotate(x, 11)")
	p.build()
	e.AwaitLoad(func(f lsptest.Folder) bool {
		return slices.ContainsFunc(f.Warnings, func(w lsptest.Problem) bool { return w.Code == "binary-rebuilt" })
	})
	check(inSpin, "60", "tale")
}

func TestRemarksAreOfTheSliceThatRan(t *testing.T) {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := macProject{project{T: t, dir: dir, cache: t.TempDir()}, "x86_64"}
	toolchain.WriteFile(t, filepath.Join(dir, "sum.c"), `NUMBER sum(const NUMBER *values, long n) {
  NUMBER total = 0;
  for (long i = 0; i < n; i++)
    total += values[i];
  return total;
}
int main(void) { return 0; }
`)
	// Only the sum of integers can be vectorized.
	for arch, number := range map[string]string{"arm64": "unsigned", "x86_64": "float"} {
		target := "--target=" + arch + "-apple-macos13"
		toolchain.Run(t, dir, "clang", target, "-g", "-O2", "-DNUMBER="+number, "-fsave-optimization-record", "-c", "sum.c", "-o", arch+".o")
		toolchain.Run(t, dir, "clang", target, "-fuse-ld=lld", "-nostdlib", "-Wl,-undefined,dynamic_lookup", arch+".o", "-o", filepath.Join(p.cache, arch))
	}
	toolchain.Run(t, dir, "llvm-lipo", "-create", filepath.Join(p.cache, "arm64"), filepath.Join(p.cache, "x86_64"), "-output", "app")
	toolchain.WriteFile(t, filepath.Join(dir, "profile.json"), fmt.Sprintf(`{
		"meta": {"interval": 1, "preprocessedProfileVersion": 49},
		"libs": [{"path": "/Users/me/project/app", "codeId": %q, "arch": "x86_64"}],
		"threads": [{"samples": {"length": 5, "stack": [0, 0, 0, 0, 0], "time": [0, 1, 2, 3, 4]},
			"stackTable": {"frame": [0], "prefix": [null]}, "frameTable": {"address": [%d], "func": [0]},
			"funcTable": {"resource": [0]}, "resourceTable": {"lib": [0]}}]}`, p.uuid(), p.addressOf("_sum", "addss")-0x100000000))
	if got := remarksIn(t, dir, "missed"); !strings.Contains(got[4], "reorder floating-point") {
		t.Errorf("the remarks are %v, want that line 4 was not vectorized", got)
	}
}
