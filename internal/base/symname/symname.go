// Package symname turns symbols into names for people. It knows C++'s mangling
// and both of Rust's, and nothing of the binary that a symbol came from.
package symname

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

const (
	// maxSymbolSize bounds the demangler's recursion. Template libraries reach a few thousand bytes.
	maxSymbolSize = 1 << 15
	// maxNameBits cuts a name at 16 KiB; substitutions let a short symbol stand for an exponentially long one.
	maxNameBits = 14
)

var rustHash = regexp.MustCompile(`17h[0-9a-f]{16}E`)

// Demangle returns the full name, such as "step(unsigned int)" or
// "step(unsigned int) [clone .cold]". A symbol that is not mangled is returned as it is.
func Demangle(symbol string) string {
	base, clone, version := split(symbol)
	name, ok := decode(base)
	switch {
	case !ok:
		return symbol
	case clone == "":
		return name + version
	}
	return name + " [clone " + clone + "]" + version
}

// Bare returns a name with all its scopes, and without parameters, template arguments or the suffix of a clone.
// A symbol that cannot be demangled is returned as it is.
func Bare(symbol string) string {
	if name, ok := decode(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoClones); ok {
		return name
	}
	return symbol
}

// Unpromoted returns a symbol without the suffix ".llvm.N", which ThinLTO gives a local function that other files call.
func Unpromoted(symbol string) string {
	if name, number, ok := strings.Cut(symbol, ".llvm."); ok && strings.Trim(number, "0123456789") == "" {
		return name
	}
	return symbol
}

// Original returns the name that a function was compiled under, given its symbol
// and its name in debug info, which may be "". It prefers the name in debug info,
// unless the symbol is mangled or contains that name, as the symbol of a clone does.
func Original(symbol, declared string) string {
	symbol = Unpromoted(symbol)
	if strings.Contains(symbol, declared) || strings.Contains(declared, "_"+symbol) || isMangled(symbol) {
		return symbol
	}
	return declared
}

// split separates a mangled name from what compilers append (".cold") and what linkers do ("@PLT").
func split(symbol string) (base, clone, version string) {
	base = symbol
	if i := strings.IndexByte(base, '@'); i >= 0 {
		base, version = base[:i], base[i:]
	}
	if !strings.Contains(base, ".") {
		return base, "", version
	}
	// Rust's older scheme has dots within its identifiers, which all precede the hash.
	from := 0
	if hash := rustHash.FindStringIndex(base); hash != nil {
		from = hash[1]
	}
	if i := strings.IndexByte(base[from:], '.'); i >= 0 {
		base, clone = base[:from+i], base[from+i:]
	}
	return base, clone, version
}

func isMangled(symbol string) bool {
	return strings.HasPrefix(symbol, "_Z") || strings.HasPrefix(symbol, "_R")
}

func decode(mangled string, options ...demangle.Option) (name string, ok bool) {
	if len(mangled) > maxSymbolSize || !isMangled(mangled) {
		return "", false
	}
	defer func() {
		if recover() != nil { // the demangler panics on some malformed symbols
			name, ok = "", false
		}
	}()
	name, err := demangle.ToString(mangled, append(options, demangle.MaxLength(maxNameBits))...)
	return name, err == nil && name != ""
}
