package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// A callItem is LSP's CallHierarchyItem, with our own data.
type callItem struct {
	Name           string              `json:"name"`
	Kind           protocol.SymbolKind `json:"kind"`
	Detail         string              `json:"detail"`
	URI            uri.URI             `json:"uri"`
	Range          protocol.Range      `json:"range"`
	SelectionRange protocol.Range      `json:"selectionRange"`
	Data           callPath            `json:"data"`
}

// A callPath is how the user came to an item, so that each level counts only the stacks that go through those above it.
type callPath struct {
	Origin   uri.URI        `json:"origin"` // the file of the first item, which tells the folder
	Chain    calltree.Chain `json:"chain"`
	Outgoing bool           `json:"outgoing"`
}

type callsParams struct {
	Item callItem `json:"item"`
}

// A call is LSP's CallHierarchyIncomingCall, or with To its CallHierarchyOutgoingCall.
type call struct {
	From       *callItem        `json:"from,omitzero"`
	To         *callItem        `json:"to,omitzero"`
	FromRanges []protocol.Range `json:"fromRanges"`
}

// prepareCallHierarchy returns the functions that are declared on a line, or else those that have code on it.
func (s *server) prepareCallHierarchy(ctx context.Context, p *protocol.TextDocumentPositionParams) (items []callItem, _ error) {
	src := s.state().source(p.TextDocument.URI)
	if src == nil || src.Profile == nil {
		return nil, nil
	}
	async(ctx)
	for _, fn := range src.functionsAt(ctx, int(p.Position.Line)+1) {
		at, _ := src.edits().Position(fn.Position)
		path := callPath{Origin: p.TextDocument.URI, Chain: calltree.Chain{keyOf(fn)}}
		known := slices.ContainsFunc(items, func(item callItem) bool { return item.Data.Chain[0] == keyOf(fn) })
		if place := src.location(at); place != nil && !known {
			items = append(items, newCallItem(fn.ShortName(), wording.Lens(src.Heat, src.namesakes(fn)), *place, path))
		}
	}
	return items, nil
}

func keyOf(fn *heat.Function) calltree.Key {
	return calltree.Key{Symbol: fn.Mangled, Path: fn.Path, Line: fn.Line}
}

// functionsAt returns, as they were profiled, the functions that are declared on line n or else have code there.
func (s *source) functionsAt(ctx context.Context, n int) []*heat.Function {
	profiled := s.current.edits.Origin(n)
	declared := slices.Concat(s.file.Functions, s.file.Inlined)
	if here := slices.DeleteFunc(slices.Clone(declared), func(fn *heat.Function) bool { return fn.Line != profiled || fn.Gone }); len(here) > 0 {
		return here
	}
	var around []*heat.Function
	if profiled > 0 && s.Profile != nil {
		for _, node := range calltree.FunctionsAt(ctx, s.Profile, s.file.Path, profiled) {
			if i := slices.IndexFunc(declared, func(fn *heat.Function) bool { return keyOf(fn) == calltree.KeyOf(node.Function) }); i >= 0 {
				around = append(around, declared[i])
			}
		}
	}
	return around
}

// namesakes returns fn's own code and its inlined copies, which the heat lists apart.
func (s *source) namesakes(fn *heat.Function) []*heat.Function {
	return slices.DeleteFunc(slices.Concat(s.file.Functions, s.file.Inlined), func(other *heat.Function) bool { return keyOf(other) != keyOf(fn) })
}

func newCallItem(name, detail string, at protocol.Location, path callPath) callItem {
	return callItem{wording.Label(name), protocol.SymbolKindFunction, detail, at.URI, at.Range, at.Range, path}
}

func (s *server) incomingCalls(ctx context.Context, p *callsParams) ([]call, error) {
	return s.calls(ctx, p.Item, false), nil
}

func (s *server) outgoingCalls(ctx context.Context, p *callsParams) ([]call, error) {
	return s.calls(ctx, p.Item, true), nil
}

func (s *server) calls(ctx context.Context, item callItem, outgoing bool) (calls []call) {
	path := item.Data
	src := s.state().source(path.Origin)
	if src == nil || src.Profile == nil || len(path.Chain) == 0 {
		return nil
	}
	async(ctx)
	if path.Outgoing != outgoing { // the user has turned round at this item
		path.Chain = path.Chain[len(path.Chain)-1:]
	}
	query := calltree.OwnCallers
	if outgoing {
		query = calltree.OwnCallees
	}
	nodes := query(ctx, src.Profile, path.Chain)
	var symbols []string
	for _, node := range nodes {
		symbols = append(symbols, node.Function.Symbol)
	}
	for i, name := range symname.Distinct(symbols) {
		node := nodes[i]
		place, sites := src.placeOf(node, item)
		if fn := node.Function; name == "" {
			name = wording.PartName(heat.Part{Module: fn.Module, Reason: fn.Reason})
		} else if !fn.IsOwn && !node.Inlined {
			name = wording.InLibrary(name, fn.Module)
		}
		next := newCallItem(name, wording.CallDetail(src.Heat, node.Total, node.Inlined, node.Stale), place,
			callPath{path.Origin, append(slices.Clone(path.Chain), calltree.KeyOf(node.Function)), outgoing})
		c, callerFile := call{From: &next}, next.URI
		if outgoing {
			c, callerFile = call{To: &next}, item.URI
		}
		for _, site := range sites {
			if site.URI == callerFile {
				c.FromRanges = append(c.FromRanges, site.Range)
			}
		}
		calls = append(calls, c)
	}
	return calls
}

// placeOf returns where a caller or callee of an item leads, and the lines that make the calls. All are in the
// user's code: a library's function leads to the line that calls it, or else stays where the item is.
func (v *requestView) placeOf(node *calltree.Node, item callItem) (place protocol.Location, sites []protocol.Location) {
	locate := func(path string, line int) *protocol.Location {
		if file := v.Heat.Files[path]; file == nil || !file.IsOwn && v.Heat.HasOwn() {
			return nil
		}
		at, _ := v.edits().Position(heat.Position{Path: path, Line: line})
		return v.location(at)
	}
	for _, c := range node.Calls {
		if site := locate(c.Path, c.Line); site != nil {
			sites = append(sites, *site)
		}
	}
	if declaration := locate(node.Function.Path, node.Function.Line); declaration != nil {
		return *declaration, sites
	} else if len(sites) > 0 {
		return sites[0], sites
	}
	return protocol.Location{URI: item.URI, Range: item.Range}, nil
}

// ownCallers returns the user's lines that lead to a function, in current lines, heaviest first.
func (v *requestView) ownCallers(ctx context.Context, key calltree.Key) (callers []heat.Call) {
	for _, node := range calltree.OwnCallers(ctx, v.Profile, calltree.Chain{key}) {
		caller := heat.Call{Symbol: node.Function.Symbol, Count: node.Total, Inlined: node.Inlined}
		if len(node.Calls) == 0 {
			callers = append(callers, caller)
		}
		for _, c := range node.Calls {
			caller.At, _ = v.edits().Position(heat.Position{Path: c.Path, Line: c.Line})
			caller.Count = c.Weight
			callers = append(callers, caller)
		}
	}
	slices.SortStableFunc(callers, func(a, b heat.Call) int { return cmp.Compare(b.Count, a.Count) })
	return callers
}
