package attribute

import (
	"path"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A namedSource makes bodies for the places that a profile symbolized by itself.
type namedSource struct {
	files  map[string]*indexer.File
	bodies map[[2]string]symbolized.Ref // by symbol and file
	sites  map[profile.Place]symbolized.Ref
}

func (n *namedSource) site(t *symbolized.Profile, place profile.Place, module string) symbolized.Ref {
	if n.sites == nil {
		*n = namedSource{map[string]*indexer.File{"": nil}, map[[2]string]symbolized.Ref{}, map[profile.Place]symbolized.Ref{}}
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
	key := [2]string{place.Symbol, source.File}
	if _, ok := n.bodies[key]; !ok {
		symbol := indexer.Symbol{Name: place.Symbol, File: source.File}
		n.bodies[key] = t.AddSymbol(&symbolized.SymbolCounts{Module: symbolized.NoModule, ModulePath: module, Symbol: symbol, Function: symbol})
	}
	body := t.Symbol(n.bodies[key])
	location := indexer.Location{Position: indexer.Position{File: file, Line: uint32(max(source.Line, 0))}}
	if len(body.Locations) > 0 {
		location.Scope = body.Locations[0].Scope
	} else {
		location.Scope = &indexer.Scope{Function: &indexer.Function{Symbol: place.Symbol, File: file, Line: uint32(max(source.FunctionLine, 0))}}
	}
	n.sites[place] = n.bodies[key].At(len(body.Sites))
	body.Sites = append(body.Sites, symbolized.Site{})
	body.Locations = append(body.Locations, location)
	return n.sites[place]
}
