package provenance

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/hotlens/hotlens/internal/model/linemap"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// madeUpName matches the names that compilers give to closures, initializers and operators.
	madeUpName = regexp.MustCompile(`^(func\d+|gowrap\d+|deferwrap\d+|init|operator)$`)
	// mayBeMacro matches a line that can declare a function without spelling its name.
	mayBeMacro = regexp.MustCompile(`^\w+\s*\(|\b[A-Z_][A-Z0-9_]{2,}\s*\(|^\s*[A-Z_][A-Z0-9_]{2,}\b|\$|#\[|\w!\s*[({\[]|^\s*#`)
	// declarator matches a type and then a name that is no macro's, as in "API int *count(".
	declarator = regexp.MustCompile(`^[^(#$!]*[\w>][\s*&]+[\w:]*[a-z]\w*\s*\(`)
	endsName   = regexp.MustCompile(`::\s*\w+\s*\(`)
	attribute  = regexp.MustCompile(`__attribute__\s*\(\(.*?\)\)+`)
)

// declarationCounts say how the functions that debug info declares in a file compare with a text.
type declarationCounts struct {
	checked   int
	confirmed int // its name is on its line
	moved     int // its name is on another line, or its line has no code
	absent    int // its name is nowhere, as after a renaming macro or in another file altogether
}

func (f File) checkDeclarations(text *linemap.Text) (c declarationCounts) {
	isGo := filepath.Ext(f.Path) == ".go"
	if !isGo && !isCompiledAsWritten(f.Path) {
		return c
	}
	for _, function := range f.Claims().Declarations {
		name, line := spelledName(function.Symbol, isGo), declarationAt(text, int(function.Line))
		if name == "" {
			continue
		}
		c.checked++
		switch {
		case strings.Contains(line, name) && hasCode(line) && (!isGo || strings.Contains(line, "func")):
			c.confirmed++
		case !isGo && hidesName(line) && !strings.Contains(text.String(), "\n"+name+"("):
		case isGo && strings.HasPrefix(line, "func") && strings.Contains(text.String(), "//go:linkname"):
		case !strings.Contains(text.String(), name):
			c.absent++
			if isGo || !hasCode(line) {
				c.moved++
			}
		case isGo, !hasCode(line), strings.Contains(text.String(), name+"("), strings.Contains(text.String(), name+" ("):
			c.moved++
		}
	}
	return c
}

// declarationAt returns a line, with those that continue a qualified name on it: gcc gives the line where that name starts.
func declarationAt(text *linemap.Text, n int) string {
	const longest = 8 // lines
	declaration := text.Line(n)
	if !strings.Contains(declaration, "<") && !strings.Contains(declaration, "::") {
		return declaration
	}
	for i := 1; i < longest && !strings.ContainsAny(declaration, ";{}") && !endsName.MatchString(declaration); i++ {
		declaration += " " + text.Line(n+i)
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
		full := demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoClones)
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
