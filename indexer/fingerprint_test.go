package indexer

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func mustOpen(t testing.TB, path string) *Binary {
	t.Helper()
	b, err := Open(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

// A fingerprinted function keeps what equal fingerprints must agree on.
type fingerprinted struct {
	sum     uint64
	address Address
	offsets []Address
}

// fingerprintsOf leaves out functions that share their name.
func fingerprintsOf(t testing.TB, path string) map[string]fingerprinted {
	t.Helper()
	b, all := mustOpen(t, path), map[string]fingerprinted{}
	for _, s := range b.Symbols().All() {
		if len(b.Symbols().Named(s.Name)) > 1 {
			continue
		}
		sum, err := b.Fingerprint(s)
		if err != nil {
			t.Fatal(err)
		}
		instructions, err := b.AppendInstructions(nil, s, nil)
		if err != nil {
			t.Fatal(err)
		}
		f := fingerprinted{sum: sum, address: s.Address}
		for _, in := range instructions {
			f.offsets = append(f.offsets, in.Address-s.Address)
		}
		all[s.Name] = f
	}
	return all
}

// checkFingerprints compares three builds of testdata/fingerprint/app.c.
func checkFingerprints(t *testing.T, path string) {
	base, moved, changed := fingerprintsOf(t, path), fingerprintsOf(t, path+".moved"), fingerprintsOf(t, path+".changed")
	checked := 0
	for name, f := range base {
		wantChange := strings.HasPrefix(name, "changed_")
		if !wantChange && !strings.HasPrefix(name, "same_") || strings.HasSuffix(name, "@PLT") {
			continue
		}
		checked++
		if moved[name].address == f.address {
			t.Errorf("%s did not move", name)
		}
		if moved[name].sum != f.sum || !slices.Equal(moved[name].offsets, f.offsets) {
			t.Errorf("%s differs after a move", name)
		}
		if differs := changed[name].sum != f.sum; differs != wantChange {
			t.Errorf("%s: differs after the changes: %t", name, differs)
		}
	}
	if base["doubtful_constant"].sum == changed["doubtful_constant"].sum {
		t.Error("a change to a constant that looks like an address went unseen")
	}
	if checked < 30 {
		t.Errorf("only %d functions were compared", checked)
	}
}

func TestFingerprintIgnoresMovesAndSeesChanges(t *testing.T) {
	for _, name := range []string{"gcc-fixed", "clang-shared", "clang-arm64"} {
		t.Run(name, func(t *testing.T) { checkFingerprints(t, filepath.Join("testdata", "fingerprint", name)) })
	}
}

// readAllCode runs every decoder over an image. They may refuse it, but a panic
// would show as an error from the guard.
func readAllCode(t *testing.T, path string, image []byte) {
	toolchain.WriteFile(t, path, image)
	b, err := Open(path, Options{})
	if err != nil {
		return
	}
	defer b.Close()
	check := func(_ any, err error) {
		if err != nil && (strings.Contains(err.Error(), "runtime error") || !strings.Contains(err.Error(), path)) {
			t.Fatal(err)
		}
	}
	for _, s := range b.Symbols().All() {
		check(b.Fingerprint(s))
		check(b.AppendInstructions(nil, s, []Address{s.Address + 1, s.Address + 9}))
	}
	check(b.Probes(t.Context()))
}

func codeFixtures(t testing.TB) [][]byte {
	var images [][]byte
	for _, name := range []string{"fingerprint/gcc-fixed", "fingerprint/clang-shared", "fingerprint/clang-arm64", "probes/renamed"} {
		image := toolchain.ReadFile(t, filepath.Join("testdata", name))
		images = append(images, image)
	}
	return images
}

func TestCodeOfCorruptBinaries(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app")
	for _, image := range codeFixtures(t) {
		for i := 0; i < len(image); i += 37 {
			corrupt := slices.Clone(image)
			corrupt[i] ^= 0xff
			readAllCode(t, path, corrupt)
		}
	}
}

func FuzzCode(f *testing.F) {
	for _, image := range codeFixtures(f) {
		f.Add(image)
	}
	f.Fuzz(func(t *testing.T, image []byte) { readAllCode(t, filepath.Join(t.TempDir(), "app"), image) })
}
