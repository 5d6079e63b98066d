package symname

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

var (
	// uniqueSuffix matches the numbers with which compilers keep local symbols apart.
	uniqueSuffix = regexp.MustCompile(`\.(llvm|__uniq|lto_priv)\.[0-9]+`)
	// unwritten matches the parts of a C++ name that nobody writes in the source.
	unwritten = regexp.MustCompile(`\[abi:\w+\]|\b(__cxx11|__1|__ndk1|_V2)::|\(anonymous namespace\)::`)
	// lambda matches the call operator of a lambda, as gcc and as clang name it.
	lambda = regexp.MustCompile(`\{lambda[^{}]*(#\d+)\}(::operator\(\))?|\$_\d+::operator\(\)`)
	// inherentImpl matches the brackets in Rust's <Type>::method.
	inherentImpl = regexp.MustCompile(`^<([\w:]+)>`)
	// traitImpl matches Rust's <Type as Trait> and module::<impl Trait for Type>.
	traitImpl = regexp.MustCompile(`^<(?P<type>.+?) as (?P<trait>[\w:]+)>|^[\w:]*<impl (?P<trait>[\w:]+) for (?P<type>[^<>]+)>`)
	// primitiveImpl matches what says that a method of a Rust module belongs to a type such as [T].
	primitiveImpl = regexp.MustCompile(`<impl [^<>]+>::`)
	// namedType matches a Rust type that says more than its trait does, unlike T or &[T].
	namedType = regexp.MustCompile(`^\w[\w:]+$`)
	// modulePath matches the Rust modules in front of a type.
	modulePath = regexp.MustCompile(`^(?:[a-z_]\w*::)+([A-Z])`)
	// importPath matches the folders in front of a Go package, or of its major version.
	importPath = regexp.MustCompile(`^(?:[\w.~+%-]+/)*?((?:[\w.%-]+/v\d+|[A-Za-z_][\w%-]*)\.[^/]+)$`)
)

// Short returns a name such as "ns::Vec::push", "HashMap::insert", "json.Marshal" or "step.cold".
// It has no parameters, template arguments, ABI tags or hashes, and no path of a Go package or Rust type.
func Short(symbol string) string {
	name := qualified(symbol)
	switch {
	case isRust(symbol):
		return withoutModules(name)
	case isMangled(symbol):
		return asWritten(symbol, name)
	}
	if m := importPath.FindStringSubmatch(name); m != nil {
		return strings.ReplaceAll(m[1], "%2e", ".")
	}
	return name
}

// Unspecialized drops the suffix of a function that the compiler made from another, such as ".isra.0".
func Unspecialized(name string) string {
	for _, suffix := range []string{".constprop.", ".isra.", ".part.", ".specialized."} {
		name, _, _ = strings.Cut(name, suffix)
	}
	return name
}

// asWritten brings a C++ name closer to what the source says.
func asWritten(symbol, name string) string {
	if strings.Contains(symbol, "12basic_stringIc") {
		name = strings.ReplaceAll(name, "basic_string", "string")
	}
	name = lambda.ReplaceAllStringFunc(unwritten.ReplaceAllString(name, ""), shortLambda)
	return strings.ReplaceAll(name, "()::{lambda", "::{lambda")
}

// qualified returns a name with all its scopes, but without parameters, template arguments and hashes.
func qualified(symbol string) string {
	return render(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoEnclosingParams)
}

// render returns a name without hashes. The options say what to leave out of a C++ name.
func render(symbol string, options ...demangle.Option) string {
	base, clone, version := split(symbol)
	if isRust(base) {
		options = nil // the demangler would leave empty brackets
	}
	name, ok := decode(base, options...)
	switch {
	case !ok:
		return withoutTypeArguments(uniqueSuffix.ReplaceAllString(symbol, ""))
	case isRust(base):
		name = inherentImpl.ReplaceAllString(withoutGenerics(name), "$1")
	case strings.Contains(name, "thunk to "): // the demangler leaves these their parameters
		name, _ = strings.CutSuffix(name, " const")
		if open := strings.LastIndexByte(name, '('); open > 0 && strings.HasSuffix(name, ")") {
			name = name[:open]
		}
	}
	return name + uniqueSuffix.ReplaceAllString(clone, "") + version
}

func isRust(symbol string) bool {
	return strings.HasPrefix(symbol, "_R") || strings.HasPrefix(symbol, "_Z") && rustHash.MatchString(symbol)
}

func shortLambda(name string) string {
	return "{lambda" + lambda.FindStringSubmatch(name)[1] + "}"
}

// withoutModules names a Rust method as Type::method, or as Trait::method if the type has no name.
func withoutModules(name string) string {
	if at := traitImpl.FindStringSubmatchIndex(name); at != nil {
		owner := traitImpl.ExpandString(nil, "$type", name, at)
		if !namedType.Match(owner) {
			owner = traitImpl.ExpandString(nil, "$trait", name, at)
		}
		name = string(owner) + name[at[1]:]
	}
	return modulePath.ReplaceAllString(primitiveImpl.ReplaceAllString(name, ""), "$1")
}

// withoutGenerics drops the arguments of a Rust name, but not the brackets of <Type as Trait>.
func withoutGenerics(name string) string {
	var kept []byte
	depth := 0
	for i := range len(name) {
		switch c := name[i]; {
		case c == '<' && (depth > 0 || opensArguments(name[:i], name[i+1:])):
			depth++
		case depth == 0:
			kept = append(kept, c)
		case c == '>' && name[i-1] != '-':
			depth--
			if depth == 0 {
				kept = bytes.TrimSuffix(kept, []byte("::"))
			}
		}
	}
	return string(kept)
}

func opensArguments(before, after string) bool {
	return before != "" && !strings.ContainsAny(before[len(before)-1:], "<([& ") && !strings.HasPrefix(after, "impl ")
}

// withoutTypeArguments shortens a generic function whose name is not mangled: Go's "slices.Sort[go.shape.int]",
// or "sort<int*>", which is all that gcc records of an inlined template that is local to its file.
func withoutTypeArguments(name string) string {
	open, end := strings.IndexByte(name, '['), strings.LastIndexByte(name, ']')
	if open > 0 && end > open && (strings.Contains(name[open:end], "go.shape.") || name[open:end] == "[...") {
		return name[:open] + name[end+1:]
	}
	if !strings.HasSuffix(name, ">") || strings.HasSuffix(name, "operator<=>") {
		return name
	}
	for i, depth := len(name)-1, 0; i > 0; i-- {
		switch name[i] {
		case '>':
			depth++
		case '<':
			if depth--; depth == 0 {
				return strings.TrimRight(name[:i], " ")
			}
		}
	}
	return name
}
