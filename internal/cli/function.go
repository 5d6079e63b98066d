package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// functionsNamed returns the functions, inlined or not, that a user may mean by a name.
func functionsNamed(h *heat.Heat, name string) ([]*heat.Function, error) {
	all := slices.Concat(h.Functions, h.InlinedFunctions)
	found := slices.DeleteFunc(slices.Clone(all), func(f *heat.Function) bool {
		return f.Symbol != name && !(&symbolized.Function{Symbol: f.Mangled}).IsNamed(name)
	})
	if len(found) == 0 {
		return nil, noSuchFunction(h, name)
	}
	return found, nil
}

// noSuchFunction suggests the costliest functions whose names hold the one that was asked for.
func noSuchFunction(h *heat.Heat, name string) problem.Problem {
	p := problem.Problem{Message: "the profile has no function called " + name, Cure: "hotlens report and hotlens tree list the functions."}
	if len(h.Functions) == 0 {
		p.Cure = "It names no functions. Ask for a file instead, with hotlens annotate --file."
	}
	var similar []string
	for _, f := range h.WithCost(heat.Inclusive).RankedFunctions() {
		if short := f.ShortName(); strings.Contains(strings.ToLower(short), strings.ToLower(name)) && !slices.Contains(similar, short) {
			similar = append(similar, short)
		}
	}
	if len(similar) > 0 {
		p.Cure = "Did you mean " + alternatives(similar) + "?"
	}
	return p
}

// findFunction returns the lines of the functions with a name, which must all be in one file. within may be nil.
func findFunction(s *workspace.Snapshot, name string, within *heat.File) (*heat.File, []report.Span, error) {
	found, err := functionsNamed(s.Heat, name)
	if err != nil {
		return nil, nil, err
	}
	found = slices.DeleteFunc(found, func(f *heat.Function) bool {
		return f.Line == 0 || s.Heat.Files[f.Path] == nil || within != nil && f.Path != within.Path
	})
	if len(found) == 0 && within != nil {
		return nil, nil, problem.Problem{Message: fmt.Sprintf("%s is not declared in %s", name, wording.Relative(s.Root, within.Path)), Cure: "Leave out --file."}
	} else if len(found) == 0 {
		return nil, nil, problem.Problem{Message: "the source of " + name + " is not known", Cure: "hotlens doctor says which debug info is missing."}
	}
	// The user's own function wins over a library's, and a whole name over the end of one.
	found = order.Prefer(found,
		func(f *heat.Function) bool { return f.IsOwn },
		func(f *heat.Function) bool { return f.ShortName() == name },
	)
	slices.SortFunc(found, func(a, b *heat.Function) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	found = slices.CompactFunc(found, func(a, b *heat.Function) bool { return a.Position == b.Position })

	file := s.Heat.Files[found[0].Path]
	var spans []report.Span
	var places []string
	for _, f := range found {
		spans = append(spans, report.SpanOf(file, f.Line))
		places = append(places, fmt.Sprintf("%s in %s", f.ShortName(), wording.Relative(s.Root, f.Path)))
	}
	if found[len(found)-1].Path != file.Path {
		return nil, nil, problem.Problem{
			Message: fmt.Sprintf("%s could be %s", name, alternatives(slices.Compact(places))),
			Cure:    "Give more of its name, or its file with --file.",
		}
	}
	return file, spans, nil
}
