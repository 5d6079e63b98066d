package provenance

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

func TestDeclarationsTellMovedFunctionsFromHiddenNames(t *testing.T) {
	for _, test := range []struct {
		file, symbol, text string // the function is declared on line 1
		moved              bool
	}{
		{"a.c", "work", "int work(void) {\n", false},
		{"a.c", "work", "int idle(void) {}\nint work(void) {\n", true},
		{"a.c", "work", "__attribute__((noinline)) int idle(void) {}\nint work(void) {\n", true},
		{"a.c", "work", "API char *idle(void) {}\nAPI int work(void) {\n", true},
		{"a.c", "work", "idle(void) {}\nint\nwork(void) {\n", true},
		{"a.c", "work", "// work does it.\nint work(void) {\n", true},
		{"a.c", "list_push", "DEFINE_LIST(list)\nvoid f(void) { list_push(); }\n", false},
		{"a.c", "list_push", "define_list(list)\nvoid f(void) { list_push(); }\n", false},
		{"a.c", "z_crc", "long crc(void) {\n", false},
		{"a.cc", "_ZN2ns3MapIiE4findERKi", "template <class K> bool Map<K>::find(const K &k) {\n", false},
		{"a.cc", "_ZN2ns3MapIiE4findERKi", "  size_t size() const;\n  bool find(const K &k) {\n", true},
		{"a.cc", "_ZN2ns3MapIiE4findERKi", "bool Map<K,\n  V>::\nfind(const K &k) {\n", false},
		{"a.cc", "_ZN2ns3MapIiE4findERKi", "int Map<K>::\nsize() const\n{ return find(0); }\n", true},
		{"a.cc", "_ZN7DerivedC2Ei", "  using Base::Base;\nauto d = Derived(1);\n", false},
		{"a.cc", "_ZN7My_Test8TestBodyEv", "TEST(My, Test) {\n  TestBody();\n", false},
		{"a.cc", "_GLOBAL__I_000101", "\n", false},
		{"a.rs", "_ZN3app5Point5clone17h0123456789abcdefE", "#[derive(Clone)]\nfn f() { p.clone(); }\n", false},
		{"a.rs", "_ZN3app4work17h0123456789abcdefE", "fn idle() {}\nfn work() {\n", true},
		{"a.go", "example.com/m.(*Set[...]).Add", "func (s *Set[T]) Add(v T) {\n", false},
		{"a.go", "main.work", "\twork()\nfunc work() {\n", true},
		{"a.go", "main.work", "func renamed() {\n", true},
		{"a.go", "main.work.func1", "\tgo run()\n", false},
		{"a.y", "yyparse", "%%\nint main() { yyparse(); }\n", false},
	} {
		f := File{Path: test.file, Claims: func() Claims { return Claims{Declarations: []*indexer.Function{{Symbol: test.symbol, Line: 1}}} }}
		if fits := f.fits(linemap.New(test.text)); fits == test.moved {
			t.Errorf("%s in %q: fits is %v", test.symbol, test.text, fits)
		}
	}
}

func TestSystemLibraryNeedsMoreThanAName(t *testing.T) {
	for text, want := range map[string]bool{"extern int table(void);\n": false, "int other(void) {\n": true} {
		f := File{Recorded: indexer.File{Path: "include/ctype.h"}, Path: "/project/include/ctype.h", Foreign: true, Claims: func() Claims {
			return Claims{Positions: []indexer.Position{{Line: 1, Column: 1}}, Declarations: []*indexer.Function{{Symbol: "table", Line: 1}}}
		}}
		if got := f.isNamesake(Version{linemap.New(text), TextFits}); got != want {
			t.Errorf("%q: isNamesake is %v", text, got)
		}
	}
}

func TestHugeSymbolIsNotDemangled(t *testing.T) {
	symbol := "_Z4workI" + strings.Repeat("P", 1<<16) + "iEvv" // the demangler recurses once for each P
	if spelledName(symbol, false) == "work" {
		t.Error("a symbol over the size limit was demangled")
	}
}
