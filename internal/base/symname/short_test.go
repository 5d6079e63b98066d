package symname

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestShort(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_appendEPKcm": "std::string::_M_append",
		"_ZN12_GLOBAL__N_15parseEi":               "parse",
		"_ZZ4mainENKUliiE0_clEii":                 "main::{lambda#2}",
		"_ZZ4mainENK3$_0clEii":                    "main::{lambda}",
		"_ZZ4workiENK3$_1clEv":                    "work::{lambda}",
		"sort<int*, main()::<lambda(int, int)> >": "sort",
		"operator< <char>":                        "operator<",
		"operator->":                              "operator->",
		"operator>>":                              "operator>>",
		"operator<=>":                             "operator<=>",
		"<unknown>":                               "<unknown>",
		"_ZN5alloc5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$4sort17h0046c9631f79bc19E":                      "alloc::slice::sort",
		"_ZN42_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$3fmt17h0046c9631f79bc19E":                      "Debug::fmt",
		"_ZN4core3cmp5impls48_$LT$impl$u20$core..cmp..Ord$u20$for$u20$u64$GT$3cmp17h0046c9631f79bc19E": "u64::cmp",
		"encoding/json.Marshal":                        "json.Marshal",
		"example.com/shop/cart.(*Cart[...]).Add.func1": "cart.(*Cart).Add.func1",
		"slices.Sort[go.shape.[]example.com/a/b.T]":    "slices.Sort",
		"math/rand/v2.IntN":                            "rand/v2.IntN",
		"gopkg.in/yaml%2ev3.Marshal":                   "yaml.v3.Marshal",
		"step/main.c/1":                                "step/main.c/1",
		"/usr/lib/libc.so.6":                           "/usr/lib/libc.so.6",
	} {
		if got := Short(symbol); got != want {
			t.Errorf("Short(%q) = %q, want %q", symbol, got, want)
		}
	}
}

func TestDistinctAddsTheLeastDetail(t *testing.T) {
	const sort = "_ZSt4sortIN9__gnu_cxx17__normal_iteratorIP"
	var symbols, want []string
	for _, n := range [][2]string{
		{"_Z4stepj", "step(unsigned int)"},
		{"_Z4stepd", "step(double)"},
		{"_Z4onlyj", "only"},
		{"_Z4onlyj", "only"},
		{"_ZN1AC1Ev", "A::A"},
		{"_ZN1AC2Ev", "A::A"},
		{"_ZN3VecIiE4sizeEv", "Vec<int>::size"},
		{"_ZN3VecIdE4sizeEv", "Vec<double>::size"},
		{"math/rand.Int", "math/rand.Int"},
		{"crypto/rand.Int", "crypto/rand.Int"},
		{sort + "5OrderSt6vectorIS2_SaIS2_EEEEEvT_S8_", "std::sort<…Order…>"},
		{sort + "5BuyerSt6vectorIS2_SaIS2_EEEEEvT_S8_", "std::sort<…Buyer…>"},
	} {
		symbols, want = append(symbols, n[0]), append(want, n[1])
	}
	if diff := cmp.Diff(want, Distinct(symbols)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
