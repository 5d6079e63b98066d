package dwarf

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
)

func TestResolve(t *testing.T) {
	for _, c := range [][4]string{
		{"/build", "../src", "a.c", "/src/a.c"},
		{"/build", "/usr/include", "sys/./types.h", "/usr/include/sys/types.h"},
		{"/build", "src", "/other/a.c", "/other/a.c"},
		{".", "", "a.c", "a.c"},
		{"", "", "../a.c", "../a.c"},
		{`C:\build`, `..\src`, "a.c", "C:/src/a.c"},
		{"/build", `D:\sdk`, "a.h", "D:/sdk/a.h"},
	} {
		if got := resolve(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("resolve(%q) = %q, want %q", c[:3], got, c[3])
		}
	}
}

func TestEachUnitKeepsItsOwnChecksum(t *testing.T) {
	set, seen := newFileSet(), map[string]*File{}
	for _, sum := range []string{"a", "b", "", "a", "", "b"} {
		f := set.intern("h.h", sum)
		if f.MD5 != sum || seen[sum] != nil && seen[sum] != f {
			t.Errorf("for the checksum %q the file is %p, %+v; before it was %p", sum, f, f, seen[sum])
		}
		seen[sum] = f
	}
}

// seeds returns the sections of some fixtures, whose code is all below codeEnd.
func seeds(t testing.TB) []sections {
	var all []sections
	for _, name := range []string{"gcc", "gcc-dwarf2", "gcc-lto", "clang-block-sections"} {
		file, err := formats.Map(filepath.Join("../../testdata/debug/cases", name, "app"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { file.Close() })
		s, err := readSections(t.Context(), file, "")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	return all
}

const codeEnd = 0x1800

func indexed(t *testing.T, s sections) *Data {
	d := &Data{code: objfile.Ranges{{Start: 0x200, End: codeEnd}}, companions: newCompanions(nil, Search{Beside: []string{"testdata/absent"}}), release: func([]byte) {}}
	t.Cleanup(func() { d.Close() })
	d.index(&object{sections: s})
	return d
}

// askAll fails if a query panics or gives a scope that cannot be followed. It returns how many addresses have one.
func askAll(t *testing.T, s sections) (scoped int) {
	d := indexed(t, s)
	var addresses []uint64
	for a := uint64(0); a < codeEnd; a += 13 {
		addresses = append(addresses, a)
	}
	lost, err := d.Locate(t.Context(), addresses, func(a *Answers) {
		for i, s := range a.Scopes {
			if int(s.Parent) >= i || int(s.Function) >= len(a.Functions) {
				t.Errorf("scope %d is %+v", i, s)
			}
		}
		for _, l := range a.Locations {
			if l.Scope != None {
				scoped++
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	more, err := d.Declarations(t.Context(), func([]Declaration) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range append(lost, more...) {
		if text := err.Error(); strings.Contains(text, "internal error") || strings.Contains(text, "PANIC") {
			t.Fatal(err)
		}
	}
	return scoped
}

func TestCutAndCorruptedSections(t *testing.T) {
	for _, s := range seeds(t)[1:] {
		if askAll(t, s) == 0 {
			t.Fatal("no address is in the fixture's functions")
		}
		for _, section := range []*[]byte{&s.info, &s.abbrev, &s.line, &s.str, &s.lineStr, &s.strOffsets, &s.addr, &s.ranges, &s.rnglists} {
			whole := *section
			for at := 0; at < len(whole); at += 1 + at/24 {
				*section = whole[:at:at]
				askAll(t, s)
				*section = bytes.Clone(whole)
				(*section)[at] ^= 0xff
				askAll(t, s)
			}
			*section = whole
		}
	}
}

func FuzzSections(f *testing.F) {
	for _, s := range seeds(f) {
		c := bytes.Clone
		f.Add(c(s.info), c(s.abbrev), c(s.line), c(s.str), c(s.lineStr), c(s.strOffsets), c(s.addr), c(s.ranges), c(s.rnglists))
	}
	f.Fuzz(func(t *testing.T, info, abbrev, line, str, lineStr, strOffsets, addr, ranges, rnglists []byte) {
		askAll(t, sections{info, abbrev, line, str, lineStr, strOffsets, addr, ranges, rnglists, nil})
	})
}

func TestManyUnitsForTheSameTable(t *testing.T) {
	const size = 1 << 20
	// Each unit is a root with a line table and code. Its abbreviation is the last of a long table.
	const tagCompileUnit, atStmtList, atLowPC, atHighPC = 0x11, 0x10, 0x11, 0x12
	root := []byte{1, tagCompileUnit, 0, atStmtList, byte(formData1), atLowPC, byte(formAddr), atHighPC, byte(formData1), 0, 0, 0}
	longAbbrev := append(bytes.Repeat([]byte{2, tagCompileUnit, 0, 0, 0}, size/5), root...)
	lineTable := func(padding int) []byte {
		table := append([]byte{2, 0, 7, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0}, bytes.Repeat([]byte{1}, padding)...)
		return append(binary.LittleEndian.AppendUint32(nil, uint32(len(table))), table...)
	}
	for name, s := range map[string]sections{
		"abbreviations": {abbrev: longAbbrev, line: lineTable(0)},
		"line program":  {abbrev: root, line: lineTable(size)},
	} {
		for units, refused := range map[int]bool{10: false, 1000: true} {
			s.info = nil
			var addresses []uint64
			for i := range units {
				addresses = append(addresses, uint64(0x200+i))
				version := byte(4 - i%2) // so that no unit finds its table parsed
				s.info = append(s.info, 18, 0, 0, 0, version, 0, 0, 0, 0, 0, addressSize, 1, 0)
				s.info = append(binary.LittleEndian.AppendUint64(s.info, addresses[i]), 1)
			}
			lost, err := indexed(t, s).Locate(t.Context(), addresses, func(*Answers) {})
			if err != nil || refused != (len(lost) > 0) || refused && !strings.Contains(lost[0].Error(), "share the same tables") {
				t.Errorf("%d units with the same %s: %v, and %d are lost: %v", units, name, err, len(lost), lost[:min(1, len(lost))])
			}
		}
	}
}
