package symname_test

import (
	"testing"

	"github.com/hotlens/hotlens/internal/base/symname"
)

func TestOriginal(t *testing.T) {
	for _, test := range []struct{ symbol, declared, want string }{
		{"renamed", "entry", "entry"},
		{"f.llvm.123", "f", "f"},
		{"f.llvm.123", "", "f"},
		{"f.llvm.123.cold", "f", "f.llvm.123.cold"},
		{"f.part.0", "f", "f.part.0"},
		{"malloc", "__GI___libc_malloc", "malloc"},
		{"_ZZ4mainENKUlvE_clEv", "operator()", "_ZZ4mainENKUlvE_clEv"},
	} {
		if got := symname.Original(test.symbol, test.declared); got != test.want {
			t.Errorf("%s, declared as %q, is %s, want %s", test.symbol, test.declared, got, test.want)
		}
	}
}
