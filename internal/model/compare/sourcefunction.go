package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// A sourceFunction is a function as its author sees it. The compiler may have inlined
// it, cloned it, and made functions of its closures and loop bodies, differently in each build.
type sourceFunction struct {
	heat.Function                  // what it is matched by
	copies        []*heat.Function // its rows in the heat
	closures      []*heat.Function
}

// closureSuffix matches what makes a closure's short name from its function's, in Go, C++ and Rust.
var closureSuffix = regexp.MustCompile(`(\.(func|gowrap|deferwrap)\d+(\.\d+)*|-range\d+)+$|::(\{lambda|\$_\d|\{\{closure|\{closure#).*`)

// unnamedLambda is all the name that gcc records for an inlined lambda.
const unnamedLambda = "operator()"

// enclosingName returns the short name of the function that a closure is in, or "" if f is no closure.
func enclosingName(f *heat.Function) string {
	// Shortening is slow, and few names need it.
	if !strings.ContainsAny(f.Mangled, ".-$") && !strings.HasPrefix(f.Mangled, "_ZZ") && !strings.HasPrefix(f.Mangled, "_R") {
		return ""
	}
	name := f.ShortName()
	if at := closureSuffix.FindStringIndex(name); at != nil {
		return name[:at[0]]
	}
	return ""
}

// sourceFunctions gathers the rows that have a declaration, given in the order of preference.
func sourceFunctions(rows []*heat.Function) []*sourceFunction {
	var functions []*sourceFunction
	byPosition, byFile := map[heat.Position][]*sourceFunction{}, map[string][]*sourceFunction{}
	add := func(f heat.Function) *sourceFunction {
		s := &sourceFunction{Function: f}
		functions, byPosition[f.Position], byFile[f.Path] = append(functions, s), append(byPosition[f.Position], s), append(byFile[f.Path], s)
		return s
	}
	enclosing := map[*heat.Function]string{}
	var closures []*heat.Function
	for _, f := range rows {
		if f.Path == "" || f.Gone {
			continue
		}
		if enclosing[f] = enclosingName(f); enclosing[f] != "" || f.Mangled == unnamedLambda {
			closures = append(closures, f)
			continue
		}
		var s *sourceFunction
		if i := slices.IndexFunc(byPosition[f.Position], func(s *sourceFunction) bool { return s.hasCopy(f) }); i >= 0 {
			s = byPosition[f.Position][i]
		} else {
			s = add(*f)
		}
		s.copies = append(s.copies, f)
	}
	slices.SortStableFunc(closures, func(a, b *heat.Function) int { return cmp.Compare(a.Line, b.Line) })
	for _, f := range closures {
		name := enclosing[f]
		s := enclosingFunction(byFile[f.Path], name, f.Line)
		if f.Mangled == unnamedLambda && (s == nil || !s.reaches(f.Line)) { // it may be the operator of a class
			s = add(*f)
			s.copies = append(s.copies, f)
			continue
		}
		if s == nil { // the function itself has no cost
			s = add(heat.Function{Position: f.Position, Symbol: name, Mangled: name, Name: name})
		}
		s.closures = append(s.closures, f)
	}
	return functions
}

// hasCopy reports whether a row that is declared on the same line is this function, and not another instance of a template.
func (s *sourceFunction) hasCopy(f *heat.Function) bool {
	// gcc records no mangled name for the inlined copies of a static function.
	return trimCloneSuffix(s.Mangled) == trimCloneSuffix(f.Mangled) ||
		f.Inlined && !s.Inlined && !strings.HasPrefix(f.Mangled, "_Z") && strings.Contains(s.Mangled, f.Mangled)
}

// reaches reports whether the function has a cost on a line, or on a later one.
func (s *sourceFunction) reaches(line int) bool {
	return slices.ContainsFunc(s.copies, func(f *heat.Function) bool {
		return slices.ContainsFunc(f.OwnLines, func(at heat.Share) bool { return at.Path == f.Path && at.Line >= line })
	})
}

// enclosingFunction returns the last function with a name that is declared up to a line. Only
// the end of the name counts, since Go names a closure after the callers that it was inlined into.
func enclosingFunction(inFile []*sourceFunction, name string, line int) (found *sourceFunction) {
	last := name[strings.LastIndexAny(name, ".:")+1:]
	for _, s := range inFile {
		if s.Line <= line && (found == nil || s.Line > found.Line) && strings.Contains(s.Mangled, last) && strings.HasSuffix(s.ShortName(), last) {
			found = s
		}
	}
	return found
}

func (s *sourceFunction) amount(in *side) amount {
	var copies, closures amount
	for _, f := range s.copies {
		copies = copies.plus(in.functionAmount(f))
	}
	for _, f := range s.closures {
		closures = closures.combine(in.functionAmount(f), withClosure)
	}
	return copies.combine(closures, withClosure)
}

// withClosure adds a closure's costs to its function's. A closure mostly runs under
// its function, whose inclusive cost has it already, so that cost is the larger of the two.
func withClosure(function, closure costs) costs {
	sum := function.plus(closure)
	sum[inclusive] = max(function[inclusive], closure[inclusive])
	return sum
}

// compareSourceFunctions gives all the rows of a function of the source the change of their sum,
// by some costs. gone has the row that stands for each of the baseline's that has no counterpart.
func (c *comparison) compareSourceFunctions(baseRows, rows []*heat.Function, gone map[*heat.Function]*heat.Function, costs ...int) {
	sources := map[*heat.Function]*sourceFunction{}
	headsOf := func(rows []*heat.Function) (heads []*heat.Function) {
		for _, s := range sourceFunctions(rows) {
			sources[&s.Function], heads = s, append(heads, &s.Function)
		}
		return heads
	}
	m := matchFunctions(headsOf(baseRows), headsOf(rows), c.files)
	m.matchBy(byShortName, c.files, isSingle)
	none := &sourceFunction{}
	compare := func(was, now *sourceFunction) {
		// By self cost, an inlined copy's weight is its host's, and each clone keeps a verdict of its own.
		if costs[0] == self && len(was.closures)+len(now.closures) == 0 {
			return
		}
		rows := slices.Concat(now.copies, was.copies, now.closures, was.closures)
		for i, f := range rows {
			rows[i] = cmp.Or(gone[f], f)
		}
		rows = slices.DeleteFunc(rows, func(f *heat.Function) bool { return f.Base == nil })
		before, after := was.amount(c.base), now.amount(c.current)
		for _, cost := range costs {
			change := c.judge.change(before, after, cost)
			for i, f := range rows {
				to := f.Base.Changes.Of(allCosts()[cost])
				if hidden := to.Unsure && now == none; !hidden {
					*to = change
				}
				to.Repeat = i > 0
			}
		}
	}
	for was, now := range m.counterpart {
		compare(sources[was], sources[now])
	}
	for _, was := range m.gone {
		compare(sources[was], none)
	}
	for _, now := range m.added {
		compare(none, sources[now])
	}
}

// byShortName finds a function whose inlined copies have no mangled name, or whose parameters have changed.
func byShortName(f *heat.Function, path string) identity {
	return identity{trimCloneSuffix(f.ShortName()), heat.Position{Path: path}}
}
