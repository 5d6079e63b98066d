package linemap

import "testing"

func TestLoneCarriageReturn(t *testing.T) {
	const content = "/* a\rb */\r\nwork()\n"
	inEditor := New(content)
	// gcc and clang put the call on line 3, and Go and Rust on line 2.
	for name, line := range map[string]int{"a.c": 3, "a.go": 2, "a.rs": 2} {
		compiled := OfSource(name, content)
		if shown, fate := NewMap(compiled, inEditor).Line(line); compiled.Line(line) != "work()" || shown != 3 || fate != Kept {
			t.Errorf("%s: line %d is %q, and shows at %d with the fate %v", name, line, compiled.Line(line), shown, fate)
		}
	}
}
