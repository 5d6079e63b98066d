package boltyaml

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"go.yaml.in/yaml/v3"
)

func fixtures(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("../../../testdata/blocks/*.yaml")
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	texts := map[string]string{}
	for _, path := range paths {
		content := toolchain.ReadFile(t, path)
		texts[filepath.Base(path)] = string(content)
	}
	return texts
}

// byLibrary reads the functions of a profile, without their probes, with a full parser.
func byLibrary(t *testing.T, text string) (functions []Function) {
	type record struct {
		Bid, Off, Fid, Disc uint32
		Cnt, Mis            uint64
	}
	var doc struct {
		Functions []struct {
			Name         string
			Fid, Nblocks uint32
			Exec         uint64
			Blocks       []struct {
				Bid, Insns         uint32
				Hash, Exec, Events uint64
				Succ, Calls        []record
			}
		}
	}
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		t.Fatal(err)
	}
	for _, f := range doc.Functions {
		function := Function{Name: regexp.MustCompile(`\(\*\d+\)$`).ReplaceAllString(f.Name, ""), ID: f.Fid, BlockCount: f.Nblocks, Exec: f.Exec}
		for _, b := range f.Blocks {
			block := Block{ID: b.Bid, Instructions: b.Insns, Hash: b.Hash, Exec: b.Exec, Events: b.Events}
			for _, s := range b.Succ {
				block.Successors = append(block.Successors, Successor{Block: s.Bid, Count: s.Cnt, Mispredicted: s.Mis})
			}
			for _, c := range b.Calls {
				block.Calls = append(block.Calls, Call{Offset: c.Off, Callee: c.Fid, Entry: c.Disc, Count: c.Cnt, Mispredicted: c.Mis})
			}
			function.Blocks = append(function.Blocks, block)
		}
		functions = append(functions, function)
	}
	return functions
}

// layouts returns a text as other programs would save it.
func layouts(t *testing.T, text string) map[string]string {
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	sorted, _ := yaml.Marshal(value)
	asJSON, _ := json.Marshal(value)
	return map[string]string{
		"BOLT's":             text,
		"sorted block style": string(sorted),
		"JSON":               string(asJSON),
		"wrapped":            strings.ReplaceAll(text, ", ", ", # more\n                  "),
		"unindented lists":   strings.NewReplacer("\n      ", "\n  ", "\n    ", "\n  ", "\n  - name", "\n- name").Replace(text),
	}
}

func TestScannerAgreesWithAFullParser(t *testing.T) {
	ignored := cmp.Options{cmpopts.IgnoreTypes(Span{}, []Probe{}, []Node{}, Descriptor{}), cmpopts.EquateEmpty()}
	for name, text := range fixtures(t) {
		want := byLibrary(t, text)
		for layout, text := range layouts(t, text) {
			plain, ok := simplify(text)
			if !ok {
				t.Fatalf("%s, %s: cannot be simplified", name, layout)
			}
			for _, text := range []string{text, plain} {
				doc, err := decode(text, nil)
				if err != nil {
					t.Fatalf("%s, %s: line %d: %v", name, layout, err.Line, err)
				}
				if diff := cmp.Diff(want, doc.Functions, ignored); diff != "" {
					t.Errorf("%s, %s (-want +got):\n%s", name, layout, diff)
				}
			}
		}
	}
}

func TestAliasesCannotGrowWithoutEnd(t *testing.T) {
	text := "a: &a [1, 1]\n"
	for range 50 {
		text += "b: &b [*a, *a]\na: &a [*b, *b]\n"
	}
	if plain, ok := simplify(text); ok || len(plain) > 2*maxGrowth*len(text) {
		t.Errorf("%d bytes became %d", len(text), len(plain))
	}
}

func FuzzDecode(f *testing.F) {
	for _, text := range fixtures(f) {
		f.Add(text[:1500]+"\n...\n", 700)
	}
	f.Fuzz(func(t *testing.T, text string, offset int) {
		if doc, err := Decode(text); (doc == nil) == (err == nil) {
			t.Fatalf("%v with the error %v", doc, err)
		}
		for _, function := range Skim(text, offset).Functions {
			if s := function.Span; s.Start > s.End || s.End > len(text) {
				t.Fatalf("the span %v in %d bytes", s, len(text))
			}
		}
	})
}
