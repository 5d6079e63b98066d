package indexer_test

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const (
	universalDir = "../testdata/macho/built"
	dsymFile     = "app.dSYM/Contents/Resources/DWARF/app"
)

func setTime(t *testing.T, path string, to time.Time) {
	t.Helper()
	if err := os.Chtimes(path, to, to); err != nil {
		t.Fatal(err)
	}
}

func cureOf(err error) string { return problem.From(err).Cure }

// copyUniversal copies the universal program, which is then newer than its object files, as after a link.
func copyUniversal(t *testing.T) string {
	dir := toolchain.Copy(t, "testdata/macho/built")
	setTime(t, filepath.Join(dir, "app"), time.Now().Add(time.Hour))
	return dir
}

func startsOf(b *indexer.Binary) (addresses []indexer.Address) {
	for _, s := range b.Symbols().All() {
		addresses = append(addresses, s.Address)
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

func TestUniversalFileOpensAsTheSliceWithAUUID(t *testing.T) {
	dir := copyUniversal(t)
	reference, err := macho.OpenFat(filepath.Join(dir, "app"))
	if err != nil {
		t.Fatal(err)
	}
	defer reference.Close()
	info, err := indexer.Identify(filepath.Join(dir, "app"))
	if err != nil || info.Slice != "arm64" || len(info.Slices) != 2 {
		t.Fatalf("got %+v, %v", info, err)
	}
	for _, slice := range reference.Arches {
		var uuid string
		for _, load := range slice.Loads {
			if rest, ok := bytes.CutPrefix(load.Raw(), []byte("\x1b\x00\x00\x00\x18\x00\x00\x00")); ok {
				uuid = hex.EncodeToString(rest)
			}
		}
		name := map[macho.Cpu]string{macho.CpuArm64: "arm64", macho.CpuAmd64: "x86_64"}[slice.Cpu]
		if got := info.Select(strings.ToUpper(uuid)); got.Slice != name || uint64(got.ImageBase) != slice.Segment("__TEXT").Addr {
			t.Errorf("for %s got %+v", name, got)
		}
		spin := slice.Symtab.Syms[slices.IndexFunc(slice.Symtab.Syms, func(s macho.Symbol) bool { return s.Name == "__ZN4work4spinEi" })]
		for _, debug := range []string{"", filepath.Join(dir, dsymFile)} {
			b := openApp(t, dir, indexer.Options{BuildID: uuid, DebugFile: debug})
			located := locate(t, b, []indexer.Address{indexer.Address(spin.Value)})
			if got := framesOf(located.Of[0]); got[len(got)-1].Symbol != "_ZN4work4spinEi" || got[len(got)-1].Declared != "main.cc:18" {
				t.Errorf("%s, with the debug file %q: got %v, %v", name, debug, got, located.Unreadable)
			}
			code, err := b.AppendInstructions(nil, *b.Symbols().Named("main")[0], nil)
			var calls []string
			for _, in := range code {
				if in.Kind == indexer.Call {
					calls = append(calls, b.Symbols().At(in.Target).Name)
				}
			}
			if want := []string{"_ZN4work4spinEi", "digest", "choose", "printf@PLT"}; !slices.Equal(calls, want) {
				t.Errorf("%s: main calls %q, want %q: %v", name, calls, want, err)
			}
		}
	}
}

func TestJumpTableInMachOCodeIsNoInstruction(t *testing.T) {
	dir := copyUniversal(t)
	info, err := indexer.Identify(filepath.Join(dir, "app"))
	if err != nil {
		t.Fatal(err)
	}
	intel := info.Select("x86_64")
	b := openApp(t, dir, indexer.Options{BuildID: intel.BuildID})
	choose := *b.Symbols().Named("choose")[0]
	code, err := b.AppendInstructions(nil, choose, nil)
	if err != nil {
		t.Fatal(err)
	}
	image := toolchain.ReadFile(t, info.Path)
	bytesAt := func(a indexer.Address) []byte {
		return image[uint64(intel.Segments[0].Offset)+uint64(a-intel.ImageBase):]
	}
	const takeAddress = "\x48\x8d\x0d" // lea distance(%rip), %rcx
	lea := choose.Address + indexer.Address(bytes.Index(bytesAt(choose.Address), []byte(takeAddress)))
	table, last := lea+7+indexer.Address(binary.LittleEndian.Uint32(bytesAt(lea+3))), code[len(code)-1]
	if end := last.Address + indexer.Address(last.Size); end != table {
		t.Errorf("the instructions end at %#x, want %#x", end, table)
	}

	before, _ := b.Fingerprint(choose)
	bytesAt(table)[0]++
	replace(t, info.Path, image)
	if after, err := openApp(t, dir, indexer.Options{BuildID: intel.BuildID}).Fingerprint(choose); err != nil || after == before {
		t.Errorf("another table gives the fingerprint %x too: %v", after, err)
	}
}

func TestObjectsOfADebugMapShareTheirFiles(t *testing.T) {
	b := openApp(t, copyUniversal(t), indexer.Options{})
	var addresses []indexer.Address
	for _, step := range b.Symbols().Named("step") {
		for at := range indexer.Address(step.Size) {
			addresses = append(addresses, step.Address+at)
		}
	}
	var sources []string
	shared := map[[2]any]bool{}
	for i, l := range locate(t, b, addresses).Of {
		if l.Scope.Function.Symbol == "mix" {
			shared[[2]any{l.File, l.Scope.Function}], sources = true, append(sources, b.Symbols().At(addresses[i]).File)
		}
	}
	if sources = slices.Compact(sources); len(shared) != 1 || !slices.Equal(sources, []string{"part.c", "choose.c"}) {
		t.Errorf("mix is inlined in %q, with the files and functions %v", sources, shared)
	}
}

func TestMissingObjectIsNamedAndSearchedFor(t *testing.T) {
	dir, elsewhere := copyUniversal(t), filepath.Join(t.TempDir(), "moved.a")
	if err := os.Rename(filepath.Join(dir, "libparts.a"), elsewhere); err != nil {
		t.Fatal(err)
	}
	b := openApp(t, dir, indexer.Options{})
	lost := locate(t, b, startsOf(b)).Unreadable
	if len(lost) != 2 || !strings.Contains(cureOf(lost[0]), "`dsymutil app`") {
		t.Fatalf("got %#v", lost)
	}
	wantError(t, lost[0], "libparts.a(part.o)", "was not found")

	b = openApp(t, dir, indexer.Options{Find: func(indexer.Companion) []string { return []string{filepath.Join(dir, "main.o"), elsewhere} }})
	if lost := locate(t, b, startsOf(b)).Unreadable; len(lost) > 0 {
		t.Error(lost)
	}
}

func TestMachOThatCannotBeUsed(t *testing.T) {
	app := toolchain.ReadFile(t, filepath.Join(universalDir, "app"))
	for want, content := range map[string][]byte{
		"an object file":                toolchain.ReadFile(t, filepath.Join(universalDir, "main.o")),
		"slice runs past the end":       app[:len(app)-1],
		"a 32-bit Mach-O file":          append([]byte("\xce\xfa\xed\xfe"), make([]byte, 28)...),
		"the Mach-O header":             []byte("\xcf\xfa\xed\xfe\x0c\x00\x00\x01"),
		"not an ELF file, nor a Mach-O": []byte("\xca\xfe\xba\xbe\x00\x00\x00\x41 a Java class"),
	} {
		path := filepath.Join(t.TempDir(), "app")
		toolchain.WriteFile(t, path, content)
		_, err := indexer.Identify(path)
		wantError(t, err, path, want)
	}
}

var machOFiles = []string{"app", "main.o", "libparts.a", dsymFile}

// useMachO damages one of the files and asks everything. Any answer will do, but for a panic, even a recovered one.
func useMachO(t *testing.T, dir, name string, content []byte) {
	check := func(errs ...error) {
		for _, err := range errs {
			if err != nil && strings.Contains(err.Error(), "internal error") {
				t.Fatal(err)
			}
		}
	}
	path := filepath.Join(dir, "app")
	replace(t, filepath.Join(dir, name), content)
	setTime(t, path, time.Now().Add(time.Hour))
	info, err := indexer.Identify(path)
	check(err)
	for _, slice := range []string{"arm64", "x86_64"} {
		o := indexer.Options{BuildID: info.Select(slice).BuildID}
		if name == dsymFile {
			o.DebugFile = filepath.Join(dir, name)
		}
		b, err := indexer.Open(path, o)
		if check(err); err != nil {
			continue
		}
		for _, s := range b.Symbols().All() {
			_, err := b.Fingerprint(s)
			check(err)
		}
		located, err := b.Locate(t.Context(), startsOf(b), nil)
		if check(err); err == nil {
			check(located.Unreadable...)
		}
		b.Close()
	}
}

func TestCutAndCorruptedMachO(t *testing.T) {
	for _, name := range machOFiles {
		dir, random := copyUniversal(t), rand.New(rand.NewPCG(1, 2))
		image := toolchain.ReadFile(t, filepath.Join(dir, name))
		for round := range 100 {
			damaged := bytes.Clone(image)
			for left := 1 + random.IntN(12); left > 0; {
				// Most of the file is zeros that pad it to whole pages.
				if i := random.IntN(len(image) - 8); [8]byte(image[i:]) != [8]byte{} {
					damaged[i], left = []byte{0, 0xff, 0x80, byte(random.Uint32())}[random.IntN(4)], left-1
				}
			}
			if round%10 == 0 {
				damaged = image[:random.IntN(len(image))]
			}
			useMachO(t, dir, name, damaged)
		}
	}
}

func FuzzMachO(f *testing.F) {
	for i, name := range machOFiles {
		f.Add(uint8(i), toolchain.ReadFile(f, filepath.Join(universalDir, name)))
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		useMachO(t, copyUniversal(t), machOFiles[int(which)%len(machOFiles)], content)
	})
}
