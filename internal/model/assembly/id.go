package assembly

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// ID names the function that holds a copy, in a way that lasts through a rebuild.
func (c Copy) ID(p *symbolized.Profile) string {
	main := p.Symbols[c.Symbols[0]]
	rank := 0 // a header's static function has a copy in each unit
	for _, other := range p.Symbols {
		if other.Function.Name == main.Function.Name && other.Module == main.Module &&
			other.Function.Address < main.Function.Address && DeclaredIn(other) == DeclaredIn(main) {
			rank++
		}
	}
	return fmt.Sprintf("%+q %+q %+q %d", main.Function.Name, DeclaredIn(main), p.ModuleOf(main), rank)
}

// WithID returns the function that has an ID. The list is empty if the profile no longer has it.
func WithID(p *symbolized.Profile, id string) []Copy {
	for _, c := range Functions(p) {
		if name := p.Symbols[c.Symbols[0]].Function.Name; strings.HasPrefix(id, strconv.QuoteToASCII(name)) && c.ID(p) == id {
			return []Copy{c}
		}
	}
	return nil
}

// DeclaredIn returns the path that debug info gives the file of a symbol's function, or "".
func DeclaredIn(symbol *symbolized.SymbolCounts) string {
	if len(symbol.Sites) == 0 {
		return ""
	}
	scope := symbol.Location(0).Scope
	for scope != nil && scope.Parent != nil {
		scope = scope.Parent
	}
	if scope != nil {
		if file, _ := scope.Function.Declaration(); file != nil {
			return file.Path
		}
	}
	return ""
}
