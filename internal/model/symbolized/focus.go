package symbolized

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/base/symname"
)

// focusedStacks says of each stack whether it has a frame in a function or on a FILE:LINE. It returns nil for no focus.
func (p *Profile) focusedStacks(focus string) []bool {
	if focus == "" {
		return nil
	}
	table, matches, sites := NewFrameTable(p), frameMatcher(focus), map[Ref]bool{}
	focused := make([]bool, len(p.Stacks))
	for i, stack := range p.Stacks {
		focused[i] = slices.ContainsFunc(stack.Frames, func(r Ref) bool {
			match, known := sites[r]
			if !known {
				match = slices.ContainsFunc(table.expand(r), matches)
				sites[r] = match
			}
			return match
		})
	}
	return focused
}

func frameMatcher(focus string) func(Frame) bool {
	if i := strings.LastIndexByte(focus, ':'); i > 0 {
		if line, err := strconv.Atoi(focus[i+1:]); err == nil {
			file := filepath.Clean(focus[:i])
			return func(f Frame) bool {
				return f.Line == line && (f.Path == file || strings.HasSuffix(f.Path, string(filepath.Separator)+file))
			}
		}
	}
	named := map[string]bool{}
	return func(f Frame) bool {
		match, known := named[f.Function.Symbol]
		if !known {
			match = f.Function.IsNamed(focus)
			named[f.Function.Symbol] = match
		}
		return match
	}
}

// IsNamed reports whether a user may mean the function by a name: its symbol, its public name in the C library,
// its full name, or its short name with or without the namespaces or package before it.
func (f *Function) IsNamed(name string) bool {
	if f.Symbol == name || symname.Public(f.Symbol) == name {
		return true
	}
	short := symname.Short(f.Symbol)
	for _, candidate := range []string{short, symname.Unspecialized(short), f.Symbol} {
		if before, ok := strings.CutSuffix(candidate, name); ok && (before == "" || strings.ContainsAny(before[len(before)-1:], ":./")) {
			return true
		}
	}
	return strings.ContainsAny(name, "(<") && symname.Demangle(f.Symbol) == name
}
