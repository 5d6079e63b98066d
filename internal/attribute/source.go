package attribute

import (
	"cmp"
	"path"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A sourceSites makes sites for the places that a profile symbolized by itself.
type sourceSites struct {
	files   map[string]*indexer.File
	symbols map[[2]string]symbolized.Ref // by symbol and file
	sites   map[profile.Place]symbolized.Ref
}

func (n *sourceSites) site(t *symbolized.Profile, place profile.Place, module string) symbolized.Ref {
	if n.sites == nil {
		*n = sourceSites{map[string]*indexer.File{"": nil}, map[[2]string]symbolized.Ref{}, map[profile.Place]symbolized.Ref{}}
	}
	if site, ok := n.sites[place]; ok {
		return site
	}
	source := place.Source
	file, ok := n.files[source.File]
	if !ok {
		file = &indexer.File{Path: path.Clean(source.File)}
		n.files[source.File] = file
	}
	key := [2]string{place.Symbol, cmp.Or(source.File, place.Module.Path)}
	if _, ok := n.symbols[key]; !ok {
		symbol := indexer.Symbol{Name: place.Symbol, File: key[1]}
		n.symbols[key] = t.AddSymbol(&symbolized.SymbolCounts{Module: symbolized.NoModule, ModulePath: module, Symbol: symbol, Function: symbol})
	}
	totals := t.Symbol(n.symbols[key])
	location := indexer.Location{Position: indexer.Position{File: file, Line: uint32(max(source.Line, 0)), Column: place.Index}}
	if len(totals.Locations) > 0 {
		location.Scope = totals.Locations[0].Scope
	} else {
		location.Scope = &indexer.Scope{Function: &indexer.Function{Symbol: place.Symbol, File: file, Line: uint32(max(source.FunctionLine, 0))}}
	}
	n.sites[place] = n.symbols[key].At(len(totals.Sites))
	totals.Sites = append(totals.Sites, symbolized.Site{})
	totals.Locations = append(totals.Locations, location)
	return n.sites[place]
}

// addLineCounts adds executions that the profile gives by source line, each as a Sample
// whose weight is the count. Where they were counted, a line listed with 0 never ran.
func (a *addition) addLineCounts() {
	for _, sample := range a.series.Samples {
		ref, reason := symbolized.Ref{}, symbolized.Outside
		if len(sample.Stack) > 0 {
			ref, reason = a.sampledSite(sample.Stack[0])
		}
		if reason != "" {
			a.Symbolized.AddUnattributed(reason, sample.Weight)
			continue
		}
		a.refs[sample.Stack[0]] = ref
		site := &a.Symbolized.Symbol(ref).Sites[ref.Site]
		saturate.Grow(&site.Count, sample.Weight)
		site.Never = site.Count == 0 && a.series.Basis == profile.Counted
	}
	for _, entry := range a.series.Branches {
		if ref, reason := a.sampledSite(entry.To); reason == "" {
			totals := a.Symbolized.Symbol(ref)
			totals.Entries, totals.HasEntries = saturate.Add(totals.Entries, entry.Count), true
		}
	}
}
