package indexer_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestDamagedUnitCostsOnlyItsOwnLines(t *testing.T) {
	// Each of these is in the first unit, that of main.c.
	for _, c := range []struct {
		section string
		offset  uint64
		want    string
	}{
		{".debug_info", 4, "unit at 0x0: .debug_info, byte 6: DWARF version 32639"},
		{".debug_line", 4, "unit main.c at 0x0: .debug_line, byte 6: line table version 32639"},
		{".debug_info", 0x100, "unit main.c at 0x0: .debug_info"},
	} {
		dir, want := copyCase(t, "gcc"), readGolden(t, "gcc")
		path := filepath.Join(dir, "app")
		image := toolchain.ReadFile(t, path)
		copy(image[openELF(t, casesDir+"/gcc/app").Section(c.section).Offset+c.offset:], bytes.Repeat([]byte{0x7f}, 32))
		toolchain.WriteFile(t, path, image)
		b := openApp(t, dir, indexer.Options{})
		locations := locate(t, b, addressesOf(want))
		if len(locations.Unreadable) != 1 {
			t.Fatalf("%s: the errors are %v; want one", c.want, locations.Unreadable)
		}
		wantError(t, locations.Unreadable[0], path, c.want)
		for i, l := range locations.Of {
			frames := want[i].frames
			if other := strings.Contains(frames[len(frames)-1].Position, "digest.c"); other && !agrees(b.Symbols(), framesOf(l), want[i]) {
				t.Errorf("%s: got %v, want %v", c.want, framesOf(l), want[i])
			} else if got := framesOf(l)[0].Position; got != "-" && got != frames[0].Position {
				t.Errorf("%s: the damaged unit gives %s, want nothing or %v", c.want, got, want[i])
			}
		}
	}
}

// useAll asks the binary in dir everything. Any answer will do, but for a panic, even a recovered one.
func useAll(t *testing.T, dir string, addresses []indexer.Address) {
	t.Helper()
	check := func(errs ...error) {
		for _, err := range errs {
			if err != nil && (strings.Contains(err.Error(), "internal error") || !strings.Contains(err.Error(), dir)) {
				t.Fatal(err)
			}
		}
	}
	path := filepath.Join(dir, "app")
	_, err := indexer.Identify(path)
	check(err)
	b, err := indexer.Open(path, indexer.Options{})
	if check(err); err != nil {
		return
	}
	defer b.Close()
	for _, a := range addresses {
		if s := b.Symbols().At(a); s != nil && a < s.Address {
			t.Fatalf("%#x is not in %+v", a, s)
		}
	}
	locations, err := b.Locate(t.Context(), addresses, nil)
	if check(err); err == nil {
		check(locations.Unreadable...)
	}
	_, err = b.Declarations(t.Context(), func(string) bool { return true })
	check(err)
}

// damageable lists files of cases that between them reach every decoder.
var damageable = [][2]string{
	{"gcc", "app"}, {"gcc-dwarf2", "app"}, {"gcc-zdebug", "app"}, {"gcc-ibt", "app"}, {"gcc-minidebuginfo", "app"},
	{"gcc-dwz", "common.debug"}, {"gcc-dwz5", "app"}, {"gcc-dwo4", "main.dwo"}, {"gcc-dwp4", "app.dwp"},
	{"clang-dwarf64", "app"}, {"clang-zstd", "app"}, {"clang-dwp5", "app.dwp"}, {"clang-aarch64", "app"},
}

func TestCutAndCorruptedFiles(t *testing.T) {
	for _, c := range damageable {
		t.Run(c[0], func(t *testing.T) {
			dir, addresses := copyCase(t, c[0]), addressesOf(readGolden(t, c[0]))
			path := filepath.Join(dir, c[1])
			image := toolchain.ReadFile(t, path)
			random := rand.New(rand.NewPCG(1, 2))
			for round := range 60 {
				damaged := bytes.Clone(image)
				for range 1 + random.IntN(12) {
					damaged[random.IntN(len(damaged))] = []byte{0, 0xff, 0x80, byte(random.Uint32())}[random.IntN(4)]
				}
				if round%10 == 0 {
					damaged = image[:random.IntN(len(image))]
				}
				replace(t, path, damaged)
				useAll(t, dir, addresses)
			}
		})
	}
}

// replace is much quicker than overwriting, which makes some file systems flush.
func replace(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	toolchain.WriteFile(t, path, content)
}

func FuzzFiles(f *testing.F) {
	for i, c := range damageable {
		f.Add(uint8(i), toolchain.ReadFile(f, filepath.Join(casesDir, c[0], c[1])))
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		c := damageable[int(which)%len(damageable)]
		dir := copyCase(t, c[0])
		replace(t, filepath.Join(dir, c[1]), content)
		useAll(t, dir, addressesOf(readGolden(t, c[0])))
	})
}
