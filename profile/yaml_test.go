package profile_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/profile"
)

const yamlFixtures = "../../testdata/blocks/"

const yamlText = `---
header:
  profile-version: 1
  binary-name:     app
  binary-build-id: AB12
  profile-flags:   [ lbr ]
  profile-origin:  perf data aggregator
functions:
  - name:            'it''s/a.c/1'
    fid:             1
    exec:            9
    nblocks:         3
    blocks:
      - bid:             0
        insns:           2
        hash:            0xAA0000
        exec:            9
        succ:            [ { bid: 2, cnt: 4, mis: 1 }, { bid: 1, cnt: 5 } ]
      - bid:             2
        insns:           3
        hash:            0xBB0010
        calls:           [ { off: 0x4, fid: 2, disc: 1, cnt: 4 }, { off: 0x9, fid: 0, cnt: 3 } ]
        probes:          [ { blk: [ 7, 8 ], ids: [ 1, 2 ] }, {  } ]
    inline_tree:     [ { g: 1 }, { g: 0, cs: 2 }, { cs: 3 } ]
  - name:            main
    fid:             2
    exec:            1
    nblocks:         0
pseudo_probe_desc:
  gs:              [ 0xC1, 0xC2 ]
  gh:              [ 1, 0 ]
  hs:              [ 0xD2, 0xD1 ]
...
`

// yamlWith returns yamlText with each of some strings replaced by the next.
func yamlWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(yamlText) }

func TestYAML(t *testing.T) {
	for name, text := range map[string]string{
		"as BOLT writes it": yamlText,
		"with no markers":   yamlWith("---\n", "# saved anew\n", "...\n", ""),
		"with other keys":   yamlWith("    fid: ", "    new:\n    - a: [1]\n      b: |\n        c\n    fid: ", "mis: 1", "mis: 1, new: [ { a: 'b' } ]"),
		"with an alias":     yamlWith("    exec:            9\n    n", "    exec: &n 9\n    n", "exec:            9", "exec: *n"),
		"with aliases' sum": yamlWith("main", "'main(*2)'"),
	} {
		t.Run(name, func(t *testing.T) {
			checkDump(t, read(t, text), `module app<ab12>
				executions branches count
				function it's/a.c/1.0+0 9 of 3
				block it's/a.c/1.0+0 at 0 insns 2 exec 9 samples 0
				branch it's/a.c/1.0+0 it's/a.c/1.2+0 4 1
				branch it's/a.c/1.0+0 it's/a.c/1.1+0 5 0
				block it's/a.c/1.2+0 at 10 insns 3 exec 0 samples 0
				branch it's/a.c/1.2+4 main!1 4 0
				branch it's/a.c/1.2+9 outside 3 0
				probe c2:0 checksum d2
				probe c1:0 checksum d1
				probe c1:7 checksum d1
				probe c1:8 checksum d1
				probe c2:1 checksum d2
				function main.0+0 1 of 0`)
		})
	}
}

func TestYAMLTellsItsKind(t *testing.T) {
	const converted = "branch profile reader"
	for name, test := range map[string]struct {
		text       string
		basis      profile.Basis
		translated bool
	}{
		"instrumented":       {fixture(t, yamlFixtures+"instr.yaml"), profile.Counted, false},
		"through BAT":        {fixture(t, yamlFixtures+"bat.yaml"), profile.Branches, true},
		"samples":            {fixture(t, yamlFixtures+"cycles.yaml"), profile.Samples, false},
		"from fdata":         {yamlWith("perf data aggregator", converted, ", mis: 1", ""), profile.Counted, false},
		"mispredicted":       {yamlWith("perf data aggregator", converted), profile.Branches, false},
		"with no start seen": {yamlWith("perf data aggregator", converted, ", mis: 1", "", "main", "g"), profile.Branches, false},
	} {
		if p := read(t, test.text); p.Series[0].Basis != test.basis || p.Translated != test.translated {
			t.Errorf("%s: basis %s, translated %v", name, p.Series[0].Basis, p.Translated)
		}
	}
}

func TestYAMLErrors(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{yamlWith("version: 1", "version: 2"), `line 3: unknown version "2"`},
		{yamlWith("...\n", ""), "line 32: the file is cut short"},
		{yamlText + yamlText, "line 34: a second profile starts here"},
		{yamlText + "1 f 0 1\n", "line 34: expected the end of the file"},
		{yamlWith("cnt: 5", "cnt: -5"), `line 18: expected a 64-bit number`},
		{yamlWith(", cnt: 5", ""), "line 18: the successor has no cnt"},
		{yamlWith("cnt: 5 } ]", "cnt: 5 }"), `line 19: expected "," or "]"`},
		{yamlWith("- name:            main", "- nom: main"), "line 25: the function has no name"},
		{yamlWith("a.c/1'", "a.c/1"), "line 9: a quote is not closed"},
		{yamlWith("[ 1, 0 ]", "[ 1, 2 ]"), "line 30: the table of descriptors has no checksum"},
		{yamlWith("  profile-version: 1\n", ""), "line 1: there is no header with a profile-version"},
		{yamlWith("mis: 1", "new: "+strings.Repeat("[", 1000)), "line 18: lists and mappings are nested more than 64 deep"},
		{yamlWith("\n    fid:", "\n\tfid:"), "line 10: the line is indented with tabs"},
		{yamlWith("lbr", "sample"), "there are no samples"},
	} {
		_, err := tryRead(t, test.text)
		if e, ok := errors.AsType[*profile.Error](err); !ok || e.Format != profile.BoltYAML || !strings.Contains(e.Error(), test.want) || e.Cure == "" {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestEveryCutOfYAMLIsNamed(t *testing.T) {
	for size := strings.Index(yamlText, ": 1"); size < len(yamlText)-1; size++ {
		_, err := tryRead(t, yamlText[:size])
		if e, ok := errors.AsType[*profile.Error](err); !ok || e.Line == 0 || !strings.Contains(e.Reason, "cut short") {
			t.Fatalf("after %d bytes: %v", size, err)
		}
	}
}

func TestYAMLEntries(t *testing.T) {
	const f = "it's/a.c/1"
	for cursor, want := range map[string]string{
		"  - name":   `"'it''s/a.c/1'" ` + f + " " + f + ".0+0 9",
		"bid: 1":     `"{ bid: 1, cnt: 5 }" ` + f + " " + f + ".1+0 5",
		"off: 0x4":   `"{ off: 0x4, fid: 2, disc: 1, cnt: 4 }" ` + f + " " + f + ".2+4 4",
		"disc":       `"fid: 2, disc: 1" main main!1 4`,
		"fid: 0":     `"{ off: 0x9, fid: 0, cnt: 3 }" ` + f + " " + f + ".2+9 3",
		"8 ]":        `"8" probe 8 of GUID 0xC1 probe c1:8 4`,
		"{  }":       `"{  }" probe 1 of GUID 0xC2 probe c2:1 4`,
		"cs: 3":      `"{ cs: 3 }" GUID 0xC1 probe c1:0 0`,
		"0xC2":       `"0xC2" GUID 0xC2 probe c2:0 0`,
		"binary-nam": "",
	} {
		got := ""
		if e, ok := profile.EntryAt(yamlText, strings.Index(yamlText, cursor)); ok {
			got = spellEntry(yamlText, e)
		}
		if got != want {
			t.Errorf("at %q: got %s, want %s", cursor, got, want)
		}
	}
	if e, _ := profile.EntryAt(yamlText, strings.Index(yamlText, "0xBB")); spellPlace(e.Place) != f+".2+0" || e.Count != 4 {
		t.Errorf("in a block: %s", spellEntry(yamlText, e))
	}
	var outline []string
	for _, e := range profile.Outline(yamlText) {
		outline = append(outline, spellEntry(yamlText, e))
	}
	if want := []string{`"'it''s/a.c/1'" ` + f + " " + f + ".0+0 9", `"main" main main.0+0 1`}; !slices.Equal(outline, want) {
		t.Errorf("outline %q, want %q", outline, want)
	}
}

func BenchmarkYAML(b *testing.B) {
	head, rest, _ := strings.Cut(fixture(b, yamlFixtures+"depth-first.yaml"), "functions:\n")
	text := []string{head, "functions:\n"}
	for i := range 1000 {
		text = append(text, strings.ReplaceAll(strings.TrimSuffix(rest, "...\n"), "main", "main"+strings.Repeat("x", i%50)))
	}
	benchmarkRead(b, strings.Join(text, "")+"...\n")
}
