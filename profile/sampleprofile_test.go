package profile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/profile"
)

// dumpContexts spells each context under the calls that lead to it, and sorts them, as encodings differ in order.
func dumpContexts(p *profile.Profile, s *profile.Series) (lines []string) {
	site := func(s profile.Site) string {
		return strings.TrimSuffix(fmt.Sprintf("%s.%d", spellSamplePlace(p.Places[s.At]), s.Discriminator), ".0")
	}
	callers := make([]string, len(s.Contexts))
	for i, c := range s.Contexts {
		if c.Caller != profile.NoCaller {
			callers[i] = callers[c.Caller] + site(c.Call) + " > "
		}
		if c.HasEntries || c.Checksum != 0 {
			lines = append(lines, fmt.Sprintf("%s%s entries=%d checksum=%d", callers[i], p.Places[c.Function].Symbol, c.Entries, c.Checksum))
		}
		for _, count := range c.Counts {
			var targets []string
			for _, target := range count.Targets {
				targets = append(targets, fmt.Sprintf(" %s=%d", p.Places[target.Function].Symbol, target.Count))
			}
			slices.Sort(targets)
			if c.Repeated {
				targets = append(targets, " repeated")
			}
			lines = append(lines, fmt.Sprintf("%s%s %d%s", callers[i], site(count.Site), count.Count, strings.Join(targets, "")))
		}
	}
	if slices.Sort(lines); s.ContextSensitive {
		lines = append(lines, "context-sensitive")
	}
	return lines
}

func spellSamplePlace(p profile.Place) string {
	switch p.Kind {
	case profile.LineOffset:
		return fmt.Sprintf("%s+%d", p.Symbol, p.Offset)
	case profile.ProbeIndex:
		return fmt.Sprintf("%s#%d", p.Symbol, p.Offset)
	}
	return p.Symbol
}

const (
	lineForm = `# a comment
a::b(int, char):90:4
 1: 10
 2.3: 7 c d(e::f):4 g:3
 2: vtables _ZTV1A:7
 4: 1234:20
  1: 5
  2: h:6
   0: 6
 5: 1
 !Flat
`
	contextForm = `[main:3.1 @ f:2 @ g]:8:2
 1: 8
 !CFGChecksum: 77
 !Attributes: 1
[main]:1:1
 1.327680: 1
 !CFGChecksum: 99
`
)

func TestSampleProfileRecords(t *testing.T) {
	checkDump(t, read(t, lineForm), `executions branches count
		a::b(int, char) entries=4 checksum=0
		a::b(int, char)+1 10
		a::b(int, char)+2.3 7 c d(e::f)=4 g=3
		a::b(int, char)+4 > 1234+1 5
		a::b(int, char)+4 > 1234+2 > h+0 6
		a::b(int, char)+5 1`)
	checkDump(t, read(t, contextForm), `executions probes count
		main entries=1 checksum=99
		main#1.327680 1
		main#3.1 > f#2 > g entries=2 checksum=77
		main#3.1 > f#2 > g#1 8
		context-sensitive`)
	checkDump(t, read(t, "f:3:1\n 1: g:2\n  0: 2\n  !Attributes: 6\n 2: h:1\n  0: 1\n"), `executions branches count
		f entries=1 checksum=0
		f+1 > g+0 2 repeated
		f+2 > h+0 1 repeated
		context-sensitive`)
}

// The texts are llvm-profdata's reading of the binary files.
func TestSampleProfileEncodingsReadTheSame(t *testing.T) {
	for text, encodings := range map[string][]string{
		"lines.txt":     {"lines.ext", "lines.packed", "lines.plain", "lines.split", "lines.vtables", "lines.104"},
		"lines-md5.txt": {"lines.md5", "lines-md5.104"},
		"nested.txt":    {"nested.ext", "nested.packed", "nested.104"},
		"contexts.txt":  {"contexts.ext", "contexts.packed", "contexts.104"},
	} {
		want := strings.Join(dump(read(t, fixture(t, "llvm/"+text))), "\n")
		for _, name := range encodings {
			t.Run(name, func(t *testing.T) { checkDump(t, read(t, fixture(t, "llvm/"+name)), want) })
		}
	}
}

func TestEveryCutOfABinarySampleProfileIsNamed(t *testing.T) {
	const magicSize = 9
	for _, name := range []string{"lines.plain", "lines.split", "nested.ext", "contexts.packed"} {
		content := fixture(t, "llvm/"+name)
		for size := magicSize; size < len(content); size++ {
			_, err := tryRead(t, content[:size])
			e, ok := errors.AsType[*profile.Error](err)
			if !ok || e.Format != profile.SampleProfile || e.Offset == 0 || !strings.Contains(e.Reason, "cut short") {
				t.Fatalf("%s cut to %d bytes: %v", name, size, err)
			}
		}
	}
}

func TestSampleProfileErrors(t *testing.T) {
	plain := fixture(t, "llvm/lines.plain")
	oneSection := func(kind, flags uint64, content []byte) string {
		const start = 10 + 5*8
		file, _ := binary.Append([]byte(fixture(t, "llvm/lines.ext")[:10]), binary.LittleEndian, []uint64{1, kind, flags, start, uint64(len(content))})
		return string(append(file, content...))
	}
	// A summary, the name "f", and a function that has one inlined call at each level.
	bottomless := plain[:10] + "\x00\x00\x00\x00\x01\x00\x01f\x00\x00\x00" + strings.Repeat("\x00\x00\x01\x00\x00\x00", 3000)
	for _, test := range []struct{ content, want string }{
		{"f:1:1\n 1: 1\n 2: x\n", `line 3: expected a count, or NAME:TOTAL, found "x"`},
		{"f:1:1\n 1: 1 g\n", `line 2: expected a call target as NAME:COUNT, found "g"`},
		{"f:1:1\n 1: 1\n  2: 1\n", "line 3: the line is indented by 2 spaces"},
		{"f:1:1\n\t1: 1\n", "line 2: the line is indented with a tab"},
		{"f:1:1\n 1: 1\n[f @ g]:1:1\n", `line 3: expected a caller as NAME:OFFSET, found "f"`},
		{"f:1:1\n 1: 1\n !Next: 1\n", "line 3: expected !CFGChecksum"},
		{"f:1:1\n 1: 1\ng:5", "line 3: the file is cut short"},
		{"main:5:1\n", "line 1: the file is cut short: main has a total but no counts"},
		{"f:1:1\n 1: 1\n !CFGChecksum: 1\ng:1:1\n 1: 1\n", "line 5: the file is cut short: g lacks its !CFGChecksum"},
		{plain[:9] + "\x69" + plain[10:], "byte 9: version 105 is not known"},
		{oneSection(2, 11<<32, []byte{0, 0, 0}), "the name table has a layout that is not known (flags 0x8)"},
		{"\x82\xe4" + plain[2:], "byte 9: binary encoding 2 is not known"},
		{bottomless, "nested more than 2000 deep"},
		{oneSection(32, 0, []byte{0, 5}), "byte 52: a section is damaged: there is no name number 5"},
		{oneSection(2, 1, append(binary.AppendUvarint(nil, 1<<40), 0)), "byte 50: a section cannot be unpacked: the sections claim more"},
		{oneSection(2, 1, append([]byte{9, 9}, bytes.Repeat([]byte{1}, 9)...)), "byte 50: a section cannot be unpacked: zlib"},
	} {
		_, err := tryRead(t, test.content)
		if e, ok := errors.AsType[*profile.Error](err); !ok || e.Format != profile.SampleProfile || e.Cure == "" || !strings.Contains(e.Error(), test.want) {
			t.Errorf("%.60q: got %v, want %s", test.content, err, test.want)
		}
	}
}

func TestLookalikesAreNotSampleProfiles(t *testing.T) {
	for _, content := range []string{"12:30:45\n12:30:46\n", "main.c:12:5\n", "main.c:12:5\n  int x;\n  ^\n", "started 12:30:45\n done: 3\n"} {
		if format, ok := profile.Detect([]byte(content)); ok {
			t.Errorf("%q is taken for %s", content, format)
		}
	}
}

func TestSampleProfileEntries(t *testing.T) {
	spell := func(text string, e profile.Entry) string {
		return fmt.Sprintf("%q %s %d", text[e.Start:e.End], spellSamplePlace(e.Place), e.Count)
	}
	for _, test := range []struct{ text, cursor, want string }{
		{lineForm, ":90", `"a::b(int, char)" a::b(int, char) 90`},
		{lineForm, "2.3", `"2.3: 7" a::b(int, char)+2 7`},
		{lineForm, "e::f", `"c d(e::f):4" c d(e::f) 4`},
		{lineForm, " 4: ", `"4" a::b(int, char)+4 20`},
		{lineForm, "1234", `"1234" 1234 20`},
		{lineForm, "0: 6", `"0: 6" h+0 6`},
		{lineForm, "5: 1", `"5: 1" a::b(int, char)+5 1`},
		{lineForm, "comment", ""},
		{contextForm, "[main:3", `"main:3.1" main#3 8`},
		{contextForm, "f:2", `"f:2" f#2 8`},
		{contextForm, "g]", `"g" g 8`},
		{contextForm, "1: 8", `"1: 8" g#1 8`},
		{contextForm, "99", `"!CFGChecksum: 99" main 1`},
	} {
		got := ""
		if e, ok := profile.EntryAt(test.text, strings.Index(test.text, test.cursor)); ok {
			got = spell(test.text, e)
		}
		if got != test.want {
			t.Errorf("at %q: got %s, want %s", test.cursor, got, test.want)
		}
	}
	var outline []string
	text := contextForm + "[g]:5:5\n 1: 5\n !CFGChecksum: 77\n"
	for _, e := range profile.Outline(text) {
		outline = append(outline, spell(text, e))
	}
	if diff := cmp.Diff([]string{`"g" g 13`, `"main" main 1`}, outline); diff != "" {
		t.Errorf("outline (-want +got):\n%s", diff)
	}
}

func BenchmarkSampleProfile(b *testing.B) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "function_%d:900:10\n 1: 10\n 2.1: 7 function_%d:7\n 3: inlined_%d:20\n  1: 5\n  2: 5\n 4: 10\n", i, i/2, i%100)
	}
	benchmarkRead(b, text.String())
}
