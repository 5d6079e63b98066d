package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// A hotRest is weight that is on none of the user's lines.
type hotRest struct {
	hotspot
	Name string `json:"name"`
}

// A hotspot is what a function and a line have in common.
type hotspot struct {
	Location   *protocol.Location `json:"location,omitzero"`
	Label      string             `json:"label"`
	Share      float64            `json:"share"`
	Stale      bool               `json:"stale,omitzero"`
	Change     *change            `json:"change,omitzero"`
	LowerBound bool               `json:"lowerBound,omitzero"`
	Hot        bool               `json:"hot,omitzero"`
	Display    string             `json:"display"`
	Row        string             `json:"row"`
	Tooltip    string             `json:"tooltip"`
}

type hotFunction struct {
	hotspot
	Name      string    `json:"name"`
	Symbol    string    `json:"symbol"`
	ShortName string    `json:"shortName"`
	Origin    string    `json:"origin"`
	Inlined   bool      `json:"inlined,omitzero"`
	Entries   *uint64   `json:"entries,omitzero"`
	Lines     []hotLine `json:"lines"`

	mangled string
	isGo    bool
}

type hotLine struct {
	hotspot
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Text    string `json:"text,omitempty"`
	Count   uint64 `json:"count"`
	SpentIn string `json:"spentIn,omitempty"`
}

// notOwn returns the weight that is on none of the user's lines, and then its heaviest parts.
func notOwn(h *heat.Heat) (rows []hotRest) {
	const mostParts = 5
	if h.NotOwn == 0 {
		return nil
	}
	h = h.WithCost(heat.Self) // what the lines lack is here, so these are no lower bounds
	parts := wording.NotOwn(h)
	for i, part := range slices.Insert(parts[:min(len(parts), mostParts)], 0, wording.NamedPart{Name: "Not on your lines", Weight: h.NotOwn}) {
		row := hotRest{hotspot{Label: wording.Short(part.Weight, h.Metric.Unit)}, part.Name}
		row.describe(h, part.Weight, part.Name)
		row.Tooltip = strings.TrimSpace(row.Tooltip + "\n" + part.Cure)
		row.setRow(strings.Repeat("  ", min(i, 1)) + part.Name)
		rows = append(rows, row)
	}
	return rows
}

// nameFunctions gives each function the shortest name that tells it from the others in the list.
func nameFunctions(functions []hotFunction) []hotFunction {
	const longestName = 60
	var symbols []string
	for _, fn := range functions {
		symbols = append(symbols, fn.mangled)
	}
	// In a narrow list, the package that all are in would hide their names.
	pkg := ""
	if !slices.ContainsFunc(functions, func(fn hotFunction) bool { return !fn.isGo }) {
		pkg = wording.SharedPackage(symbols)
	}
	for i, name := range symname.Distinct(symbols) {
		fn := &functions[i]
		fn.ShortName = wording.CutMiddle(strings.TrimPrefix(name, pkg), longestName)
		fn.setRow(fn.ShortName + "  " + fn.Origin)
	}
	return functions
}

func (v *requestView) hotFunction(profiled *heat.Function) (hotFunction, bool) {
	const linesPerFunction = 10
	h, fn := v.Heat, v.edits().Function(profiled)
	cost := h.FunctionCost(fn)
	hot := hotFunction{Name: fn.FullName(), Symbol: fn.Symbol, Inlined: fn.Inlined, mangled: fn.Mangled, hotspot: hotspot{
		Location: v.location(fn.Position), Label: wording.Short(cost, h.Metric.Unit), Stale: fn.Stale, Change: functionChange(h, fn),
	}}
	hot.isGo = filepath.Ext(fn.Path) == ".go"
	hot.Origin = originOf(fn, hot.Location != nil)
	heading := hot.Name
	if fn.HasEntries {
		hot.Entries, heading = &fn.Entries, heading+"\n"+wording.Plural(fn.Entries, "call")
	}
	hot.describe(h, cost, heading)
	// A function's lines are by own or else by self cost: inclusive ones would count a stack more than once.
	parts := *v
	shares := profiled.OwnLines
	if parts.Heat = h.WithCost(heat.Own); h.Cost == heat.Self || !fn.IsOwn {
		shares, parts.Heat = profiled.Lines, h.WithCost(heat.Self)
	}
	for _, share := range shares {
		if l := h.LineAt(share.Position); l != nil && len(hot.Lines) < linesPerFunction {
			if line, ok := parts.partOfLine(l, share.Weight); ok {
				hot.Lines = append(hot.Lines, line)
			}
		}
	}
	return hot, true
}

// originOf says in a word or two where a function is from.
func originOf(fn *heat.Function, hasSource bool) string {
	origin := "no source"
	if library := wording.Library(fn.Module); library != "" && !fn.IsOwn && !fn.Inlined {
		origin = library
	} else if hasSource {
		origin = filepath.Base(fn.Path)
	}
	if fn.Inlined {
		origin += ", inlined"
	}
	return origin
}

func (v *requestView) hotLine(profiled *heat.Line) (hotLine, bool) {
	return v.partOfLine(profiled, v.Heat.LineCost(profiled))
}

// partOfLine describes a line with the given part of its weight. It returns false if the line has been removed.
func (v *requestView) partOfLine(profiled *heat.Line, weight uint64) (hotLine, bool) {
	h, l := v.Heat, v.edits().Line(profiled)
	if l == nil {
		return hotLine{}, false
	}
	hot := hotLine{Path: l.Path, Line: l.Line - 1, Text: strings.TrimSpace(v.textAt(l.Position)), Count: l.Count, hotspot: hotspot{
		Location: v.location(l.Position), Label: wording.Count(h, l), Stale: l.Stale, Change: lineChange(h, l),
	}}
	if h.Files[profiled.Path].Line(profiled.Line) == nil {
		hot.Label = wording.UnknownCount
	}
	place := fmt.Sprintf("%s:%d", wording.Relative(v.Root, l.Path), l.Line)
	hot.describe(h, weight, place)
	row := cmp.Or(hot.Text, place)
	if hot.SpentIn = wording.SpentIn(h, l); hot.SpentIn != "" {
		hot.Tooltip += "\nSpent in " + hot.SpentIn
		row += "  (" + hot.SpentIn + ")"
	}
	hot.setRow(row)
	return hot, true
}

// describe sets the share, and the texts that clients show as they are.
func (hot *hotspot) describe(h *heat.Heat, weight uint64, heading string) {
	hot.Share, hot.Hot, hot.LowerBound = h.Share(weight), isHot(h, weight), h.IsLowerBound(h.Cost)
	hot.Display = wording.MarkedShare(h, weight, hot.Stale)
	hot.Tooltip = fmt.Sprintf("%s\n%s, %s of the total", heading, hot.Label, wording.Percent(hot.Share))
	if c := hot.Change; c != nil && c.Trend != heat.Same {
		hot.Tooltip += fmt.Sprintf("\n%s: %s than the baseline", c.Label, c.Trend)
	}
	if hot.LowerBound {
		hot.Tooltip += "\nAt least: the profile lacks callers, so this may be too low"
	}
	if hot.Stale {
		hot.Tooltip += "\nStale: the code has changed since it was profiled"
	}
}

func (hot *hotspot) setRow(name string) {
	figure := hot.Label
	if c := hot.Change; c != nil && c.Trend != heat.Same {
		figure += " " + c.Label
	}
	hot.Row = fmt.Sprintf("%6s %7s  %s", hot.Display, figure, wording.Plain(strings.ReplaceAll(name, "\t", " ")))
}
