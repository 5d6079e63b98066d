//go:build tools

package indexer_test

import (
	"debug/macho"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const appleSilicon, intelMac = "arm64-apple-macos13", "x86_64-apple-macos13"

// crossBuild builds the program of testdata/macho in dir. Settings are flags for the link, or variables of the environment.
func crossBuild(t *testing.T, dir, target string, settings ...string) {
	t.Helper()
	cmd := toolchain.Command(t.Context(), "", "bash", "../testdata/macho/build", target, dir)
	for _, setting := range settings {
		if strings.HasPrefix(setting, "-") {
			cmd.Args = append(cmd.Args, setting)
		} else {
			cmd.Env = append(cmd.Env, setting)
		}
	}
	if _, err := toolchain.Output(cmd); err != nil {
		t.Fatal(err)
	}
}

// machOAnswers returns llvm-symbolizer's answers, from a new dSYM, for each address at which an instruction could start.
func machOAnswers(t *testing.T, dir string) (withLines, without []answer) {
	t.Helper()
	toolchain.Run(t, dir, "dsymutil", "app")
	file, err := macho.Open(filepath.Join(dir, "app"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var addresses []string
	for text, at := file.Section("__text"), uint64(0); at < text.Size; at++ {
		if file.Cpu == macho.CpuAmd64 || at%4 == 0 {
			addresses = append(addresses, fmt.Sprintf("%#x", text.Addr+at))
		}
	}
	for _, a := range symbolize(t, dir, "app", addresses) {
		if a.frames[len(a.frames)-1].Declared == "-" {
			without = append(without, a)
		} else {
			withLines = append(withLines, a)
		}
	}
	if len(withLines) < 4*len(without) {
		t.Fatalf("the reference has functions for only %d of %d addresses", len(withLines), len(addresses))
	}
	return withLines, without
}

func TestMachOHasTheFramesOfLLVM(t *testing.T) {
	for name, settings := range map[string][]string{
		"arm64":          {appleSilicon},
		"x86-64":         {intelMac},
		"DWARF 5":        {"arm64-apple-macos15", "-Wl,-fixup_chains"},
		"unoptimized":    {"x86_64-apple-macos15", "CFLAGS=-O0"},
		"recorded times": {appleSilicon, "ZERO_AR_DATE=0"},
		"library":        {appleSilicon, "-shared"},
		"ThinLTO":        {appleSilicon, "CFLAGS=-flto=thin", "-flto=thin", "-Wl,-object_path_lto,lto.o"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			crossBuild(t, dir, settings[0], settings[1:]...)
			want, padding := machOAnswers(t, dir)
			for _, debug := range []string{filepath.Join(dir, dsymFile), ""} {
				b := openApp(t, dir, indexer.Options{DebugFile: debug})
				if info := b.Info(); info.HasDebugMap != (debug == "") || info.HasDWARF == info.HasDebugMap {
					t.Errorf("with the debug file %q, got %+v", debug, info)
				}
				checkFrames(t, b, want)
				for i, l := range locate(t, b, addressesOf(padding)).Of {
					if l.Scope != nil {
						t.Errorf("got %v, want %v", framesOf(l), padding[i])
					}
				}
			}
		})
	}
}

// dsymutil leaves out the second of two such members, so the reference is a link in which their names differ.
func TestDebugMapTellsMembersOfOneNameApart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	crossBuild(t, dir, appleSilicon)
	want, _ := machOAnswers(t, dir)
	const name = "a-name-that-is-too-long-for-a-header.o"
	for _, object := range []string{"a/part.o", "b/choose.o"} {
		toolchain.WriteFile(t, filepath.Join(dir, filepath.Dir(object), name), toolchain.ReadFile(t, filepath.Join(dir, object)))
	}
	for _, format := range []string{"darwin", "gnu"} {
		toolchain.Run(t, dir, "llvm-ar", "--format="+format, "qcs", format+".a", "a/"+name, "b/"+name)
		toolchain.Run(t, dir, "clang", "--target="+appleSilicon, "-fuse-ld=lld", "-nostdlib", "-Wl,-undefined,dynamic_lookup,-dead_strip", "main.o", format+".a", "-o", "app")
		checkFrames(t, openApp(t, dir, indexer.Options{}), want)
	}
}

func TestObjectThatChangedSinceTheLinkGivesNoLines(t *testing.T) {
	for _, c := range []struct {
		name, times, old, replacement string
		backdated                     bool
		want                          string
	}{
		{"lines moved", "ZERO_AR_DATE=1", "namespace work {", "\nnamespace work {", false, "main.o: it was written after the link"},
		{"lines moved, with times", "ZERO_AR_DATE=0", "namespace work {", "\nnamespace work {", true, "main.o: its time is not the one that the linker recorded"},
		{"other code", "ZERO_AR_DATE=1", "1009", "1013", true, "main.o: it has other code for _ZN4work4spinEi"},
		{"other name", "ZERO_AR_DATE=1", "spin", "turn", true, "main.o: it lacks the function _ZN4work4spinEi"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			crossBuild(t, dir, appleSilicon, c.times)
			want, _ := machOAnswers(t, dir)
			source := filepath.Join(dir, "main.cc")
			toolchain.WriteFile(t, source, strings.ReplaceAll(string(toolchain.ReadFile(t, source)), c.old, c.replacement))
			toolchain.Run(t, dir, "clang", "--target="+appleSilicon, "-g", "-O2", "-c", "main.cc")
			if c.backdated {
				setTime(t, filepath.Join(dir, "main.o"), time.Now().Add(-time.Hour))
			}
			checkOnlyMainIsLost(t, openApp(t, dir, indexer.Options{}), want, c.want)
		})
	}
}

func checkOnlyMainIsLost(t *testing.T, b *indexer.Binary, want []answer, why string) {
	t.Helper()
	located := locate(t, b, addressesOf(want))
	if len(located.Unreadable) != 1 {
		t.Fatalf("the errors are %v; want one", located.Unreadable)
	}
	wantError(t, located.Unreadable[0], why)
	for i, l := range located.Of {
		inMain := strings.Contains(want[i].frames[len(want[i].frames)-1].Declared, "main.cc")
		if inMain && l != (indexer.Location{}) || !inMain && !agrees(b.Symbols(), framesOf(l), want[i]) {
			t.Fatalf("got %v for %v", framesOf(l), want[i])
		}
	}
}

func TestDebugMapOfLTONamesTheFlagThatKeepsItsObject(t *testing.T) {
	for _, mode := range []string{"-flto=thin", "-flto=full"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			crossBuild(t, dir, appleSilicon, "CFLAGS="+mode, mode)
			b := openApp(t, dir, indexer.Options{})
			lost := locate(t, b, []indexer.Address{b.Symbols().Named("main")[0].Address}).Unreadable
			if len(lost) != 1 || !strings.Contains(cureOf(lost[0]), "-object_path_lto") {
				t.Errorf("got %#v", lost)
			}
		})
	}
}

func TestStrippedMachOFunctionIsNotTakenForItsNeighbor(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	crossBuild(t, dir, appleSilicon)
	want, _ := machOAnswers(t, dir)
	step := openApp(t, dir, indexer.Options{}).Symbols().Named("step")[0]
	toolchain.Run(t, dir, "llvm-strip", "-S", "-x", "app", "-o", "stripped")
	if err := os.Rename(filepath.Join(dir, "stripped"), filepath.Join(dir, "app")); err != nil {
		t.Fatal(err)
	}
	b := openApp(t, dir, indexer.Options{})
	if symbols := b.Symbols(); symbols.At(step.Address) != nil || symbols.At(step.Address-1) == nil || b.Info().HasLines() {
		t.Errorf("got %+v at %+v, and %+v", symbols.At(step.Address), step, b.Info())
	}
	checkFrames(t, openApp(t, dir, indexer.Options{DebugFile: filepath.Join(dir, dsymFile)}), want)
}

// llvm-symbolizer cannot read Go's compressed sections, so it gets a twin without them.
func TestGoForMacOSHasTheFramesOfLLVM(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "main.go"), goProgram)
	build := func(name, flags string) {
		toolchain.Run(t, dir, "env", "GOOS=darwin", "GOARCH=arm64", "go", "build", "-ldflags="+flags, "-o", name, "main.go")
	}
	build("twin", "-compressdwarf=false")
	build("app", "")
	b := openApp(t, dir, indexer.Options{})
	var addresses []string
	for _, s := range b.Symbols().All() {
		code, _ := b.AppendInstructions(nil, s, nil)
		for _, in := range code {
			addresses = append(addresses, fmt.Sprintf("%#x", in.Address))
		}
	}
	want := slices.DeleteFunc(symbolize(t, dir, "twin", addresses), func(a answer) bool { return a.frames[0].Position == "-" })
	want = slices.CompactFunc(want, func(a, b answer) bool { return a.address == b.address })
	if len(want) < 50_000 {
		t.Fatalf("only %d of %d instructions have lines", len(want), len(addresses))
	}
	checkFrames(t, b, want)

	build("stripped/app", "-s -w")
	want = slices.DeleteFunc(want, func(a answer) bool { return !strings.HasPrefix(a.frames[len(a.frames)-1].Symbol, "main.") })
	for i, l := range locate(t, openApp(t, filepath.Join(dir, "stripped"), indexer.Options{}), addressesOf(want)).Of {
		if !slices.EqualFunc(framesOf(l), want[i].frames, func(a, b frame) bool { return a.Symbol == b.Symbol && a.Position == b.Position }) {
			t.Errorf("stripped, got %v, want %v", framesOf(l), want[i])
		}
	}
}
