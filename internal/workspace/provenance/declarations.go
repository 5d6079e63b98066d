package provenance

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// madeUpName matches the names that compilers give to closures, blocks, initializers and operators.
	madeUpName = regexp.MustCompile(`^(func\d+|gowrap\d+|deferwrap\d+|init|operator|_GLOBAL_\w+|___Z\w+)$`)
	// mayBeMacro matches a line that can declare a function without spelling its name.
	mayBeMacro = regexp.MustCompile(`^\w+\s*\(|\b[A-Z_][A-Z0-9_]{2,}\s*\(|^\s*[A-Z_][A-Z0-9_]{2,}\b|\$|#\[|\w!\s*[({\[]|^\s*#`)
	// declarator matches a type and then a name that is no macro's, as in "API int *count(".
	declarator = regexp.MustCompile(`^[^(#$!]*[\w>][\s*&]+[\w:]*[a-z]\w*\s*\(`)
	endsName   = regexp.MustCompile(`::\s*\w+\s*\(`)
	attribute  = regexp.MustCompile(`__attribute__\s*\(\(.*?\)\)+`)
)

// A finding says how a function that debug info declares in a file compares with a text. Several may hold at once.
type finding uint8

const (
	confirmed finding = 1 << iota // its name is on its line
	moved                         // its name is on another line, or its line has no code
	absent                        // its name is nowhere, as after a renaming macro or in another file altogether
	present                       // it is not absent
)

// anyDeclaration reports whether a finding holds for one of the file's functions.
func (f File) anyDeclaration(text *linemap.Text, wanted finding) bool {
	isGo, lines := filepath.Ext(f.Path) == ".go", text.Cursor()
	return (isGo || isCompiledAsWritten(f.Path)) && slices.ContainsFunc(f.Claims().Declarations, func(function *indexer.Function) bool {
		name, line := spelledName(function.Symbol, isGo), declarationAt(&lines, int(function.Line))
		return checkDeclaration(text, name, line, isGo)&wanted != 0
	})
}

func checkDeclaration(text *linemap.Text, name, line string, isGo bool) finding {
	has := func(s string) bool { return strings.Contains(text.String(), s) }
	switch {
	case name == "":
		return 0
	case strings.Contains(line, name) && hasCode(line) && (!isGo || strings.Contains(line, "func")):
		return present | confirmed
	case !isGo && hidesName(line) && !has("\n"+name+"("), isGo && strings.HasPrefix(line, "func") && has("//go:linkname"):
		return present
	case !has(name):
		if isGo || !hasCode(line) {
			return absent | moved
		}
		return absent
	case isGo, !hasCode(line), has(name + "("), has(name + " ("):
		return present | moved
	}
	return present
}

// declarationAt returns a line, with those that continue a qualified name on it: gcc gives the line where that name starts.
func declarationAt(lines *linemap.Cursor, n int) string {
	const longest = 8 // lines
	declaration := lines.Line(n)
	if !strings.Contains(declaration, "<") && !strings.Contains(declaration, "::") {
		return declaration
	}
	following := *lines // the next declaration may be among them
	for i := 1; i < longest && !strings.ContainsAny(declaration, ";{}") && !endsName.MatchString(declaration); i++ {
		declaration += " " + following.Line(n+i)
	}
	return declaration
}

func hidesName(line string) bool {
	line = attribute.ReplaceAllString(line, "")
	return mayBeMacro.MatchString(line) && !declarator.MatchString(line)
}

// spelledName returns a function's name as its declaration spells it, or "" if it has none there.
func spelledName(symbol string, isGo bool) string {
	var name string
	if isGo {
		name = strings.TrimSuffix(symbol, "[...]")
		name = name[strings.LastIndexByte(name, '.')+1:]
	} else {
		full := symname.Bare(symbol)
		scopes := strings.Split(full, "::")
		last := len(scopes) - 1
		name, _, _ = strings.Cut(scopes[last], "[abi:")
		if last > 0 && strings.HasPrefix(scopes[last-1], name) || strings.Contains(full, "thunk to ") {
			return "" // A constructor may be implicit or inherited.
		}
	}
	if !identifier.MatchString(name) || madeUpName.MatchString(name) {
		return ""
	}
	return name
}
