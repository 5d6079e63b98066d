package symname

import (
	"strings"
	"testing"
)

// The full names of C++ and of Rust's newer scheme are those that c++filt prints, less the hashes of crates.
var names = []struct{ symbol, full, short string }{
	{"main", "main", "main"},
	{"", "", ""},
	{"step.cold", "step.cold", "step.cold"},
	{"helper.llvm.1234567", "helper.llvm.1234567", "helper"},
	{"helper.lto_priv.0.cold", "helper.lto_priv.0.cold", "helper.cold"},
	{"puts@PLT", "puts@PLT", "puts@PLT"},
	{"_Zebra", "_Zebra", "_Zebra"},
	{"_Z4stepj", "step(unsigned int)", "step"},
	{"_Z4stepj.cold", "step(unsigned int) [clone .cold]", "step.cold"},
	{"_ZL4stepj.__uniq.123", "step(unsigned int) [clone .__uniq.123]", "step"},
	{"_Znwm@PLT", "operator new(unsigned long)@PLT", "operator new@PLT"},
	{"_ZN2ns3VecIiE4pushERKi", "ns::Vec<int>::push(int const&)", "ns::Vec::push"},
	{"_Z3maxIiET_S0_S0_", "int max<int>(int, int)", "max"},
	{"_ZNK1AltERKS_", "A::operator<(A const&) const", "A::operator<"},
	{"_Z4nameB5cxx11v", "name[abi:cxx11]()", "name"},
	{"_ZThn8_N1A3runEi", "non-virtual thunk to A::run(int)", "non-virtual thunk to A::run"},
	{"_ZN5words16Counter$LT$T$GT$5total17h0046c9631f79bc19E", "words::Counter<T>::total", "Counter::total"},
	{"_ZN5words16Counter$LT$T$GT$5total17h0046c9631f79bc19E.llvm.42", "words::Counter<T>::total [clone .llvm.42]", "Counter::total"},
	{"_ZN42_$LT$a..B$LT$T$GT$$u20$as$u20$c..Trait$GT$3run17h0046c9631f79bc19E", "<a::B<T> as c::Trait>::run", "B::run"},
	{"_RNvMCsbAMGNdGAV0r_5wordsINtB2_7CounterhE5totalB2_", "<words::Counter<u8>>::total", "Counter::total"},
	{"_RINvCsbAMGNdGAV0r_5words4sortFEhEB2_", "words::sort::<fn() -> u8>", "words::sort"},
	{"main.(*Tree).Walk", "main.(*Tree).Walk", "main.(*Tree).Walk"},
	{"slices.Sort[go.shape.[]int,go.shape.int]", "slices.Sort[go.shape.[]int,go.shape.int]", "slices.Sort"},
}

func TestNames(t *testing.T) {
	for _, n := range names {
		if got := Demangle(n.symbol); got != n.full {
			t.Errorf("Demangle(%q) = %q, want %q", n.symbol, got, n.full)
		}
		if got := Short(n.symbol); got != n.short {
			t.Errorf("Short(%q) = %q, want %q", n.symbol, got, n.short)
		}
	}
}

func TestHugeSymbolIsLeftAlone(t *testing.T) {
	symbol := "_Z1f" + strings.Repeat("P", 1<<20) + "i"
	if Demangle(symbol) != symbol || Short(symbol) != symbol {
		t.Error("a symbol over the size limit was demangled")
	}
}

func FuzzNames(f *testing.F) {
	for _, n := range names {
		f.Add(n.symbol)
	}
	f.Fuzz(func(t *testing.T, symbol string) {
		if (Demangle(symbol) == "") != (symbol == "") {
			t.Errorf("%q has no name", symbol)
		}
		if short := Short(symbol); len(short) > len(symbol)+1<<maxNameBits {
			t.Errorf("%q has a short name of %d bytes", symbol, len(short))
		}
	})
}
