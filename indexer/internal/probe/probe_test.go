package probe

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"
	"testing"
)

// The indexer's tests compare what these sections decode to with llvm-profgen.
func sections(t testing.TB, name string) [][]byte {
	t.Helper()
	var all [][]byte
	for _, binary := range []string{"plain", "thinlto", "bolted"} {
		f, err := elf.Open("../../testdata/probes/" + binary)
		if err != nil {
			t.Fatal(err)
		}
		content, err := f.Section(name).Data()
		f.Close()
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, content)
	}
	return all
}

// checkSound decodes anything as both sections, and checks the indexes of a tree that comes of it.
func checkSound(t *testing.T, section []byte) {
	_, descriptorError := Descriptors(section)
	tree, treeError := Decode(section)
	for _, err := range []error{descriptorError, treeError} {
		if err != nil && !strings.HasPrefix(err.Error(), "byte ") {
			t.Errorf("%q gives no position", err)
		}
	}
	if treeError != nil {
		return
	}
	for i, n := range tree.Nodes {
		if n.Parent >= i {
			t.Fatalf("node %d comes before its parent, %d", i, n.Parent)
		}
	}
	for _, run := range tree.Runs {
		for _, p := range run.Probes {
			if p.Node >= len(tree.Nodes) || p.Type > DirectCall {
				t.Fatalf("%+v, with %d nodes", p, len(tree.Nodes))
			}
		}
	}
}

func TestCutAndCorruptSections(t *testing.T) {
	for _, section := range slices.Concat(sections(t, ProbeSection), sections(t, DescriptorSection)) {
		for i := range section {
			checkSound(t, section[:i])
			for _, flip := range []byte{0x01, 0x20, 0x80, 0xff} {
				corrupt := slices.Clone(section)
				corrupt[i] ^= flip
				checkSound(t, corrupt)
			}
		}
	}
}

func TestMissingLastByteIsNoticed(t *testing.T) {
	for _, section := range sections(t, ProbeSection) {
		if _, err := Decode(section[:len(section)-1]); err == nil {
			t.Error("cut probes were accepted")
		}
	}
	for _, section := range sections(t, DescriptorSection) {
		if _, err := Descriptors(section[:len(section)-1]); err == nil {
			t.Error("cut descriptors were accepted")
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	nodeWithOneInlinee := []byte("12345678\x00\x01\x02")
	if _, err := Decode(bytes.Repeat(nodeWithOneInlinee, 2*maxDepth)); err == nil || !strings.Contains(err.Error(), "deep") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, section := range slices.Concat(sections(f, ProbeSection), sections(f, DescriptorSection)) {
		f.Add(section)
	}
	f.Fuzz(checkSound)
}
