package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A routine is the code under one symbol, or an inlined copy that stands in for a function with none.
type routine struct {
	symbol    *indexer.Symbol
	extracted bool // code is an inlined call within symbol
	idle      bool // see markIdleParts
	function  *function

	code      cfg.Code
	locations []indexer.Location // by instruction
	blocks    []*block           // likewise
	counts    []uint64           // likewise
	probes    []probe            // in address order

	root    *frame // nil if neither probes nor debug info describe the code
	frames  []*frame
	byCall  map[callKey]*frame
	byScope map[*indexer.Scope]*frame

	ref symbolized.Ref // zero until it is in the result
}

// A block is a machine basic block.
type block struct {
	padding bool // nothing leads into it

	probed bool // a probe gives its count

	// In the line form, the most that it can have run, and whether it ran just that often.
	upperBound     uint64
	bounded, exact bool
}

// A probe is a pseudo-probe before an instruction.
type probe struct {
	at    int
	frame *frame
	index uint32
	call  bool
}

// readRoutines decodes and locates the code of some symbols, which are in address order.
func (res *resolver) readRoutines(symbols []*indexer.Symbol) error {
	var addresses []indexer.Address
	for _, s := range symbols {
		code := res.binary.Code(s)
		if len(code) > 0 && len(addresses) > 0 && code[0].Address <= addresses[len(addresses)-1] {
			continue // it lies within another
		}
		for _, in := range code {
			addresses = append(addresses, in.Address)
		}
		res.routines = append(res.routines, &routine{symbol: s, code: code, blocks: res.blocksOf(code)})
	}
	locations, err := res.binary.Locate(addresses)
	if err != nil {
		return err
	}
	for _, r := range res.routines {
		r.locations, locations = slices.Clip(locations[:len(r.code)]), locations[len(r.code):]
		r.begin()
		if res.probes != nil {
			r.readProbes(res.probes)
		}
		r.readScopes(res.probes != nil)
	}
	return nil
}

func (r *routine) begin() {
	r.counts, r.byCall, r.byScope = make([]uint64, len(r.code)), map[callKey]*frame{}, map[*indexer.Scope]*frame{}
}

// blocksOf returns the block of each instruction. It cannot see where jump tables lead.
func (res *resolver) blocksOf(code cfg.Code) []*block {
	targets := make([]bool, len(code))
	for i := range code {
		if target := code.Target(i); target >= 0 {
			targets[target] = true
		}
	}
	blocks := make([]*block, len(code))
	for i, in := range code {
		switch {
		case i == 0 || targets[i] || blocks[i-1].padding && in.Kind != indexer.Nop:
			blocks[i] = &block{}
		case res.cannotFallThrough(code, i-1):
			blocks[i] = &block{padding: in.Kind == indexer.Nop}
		case code.EndsBlock(i - 1):
			blocks[i] = &block{}
		default:
			blocks[i] = blocks[i-1]
		}
	}
	return blocks
}

// cannotFallThrough reports whether control cannot go from an instruction to the next one.
func (res *resolver) cannotFallThrough(code cfg.Code, i int) bool {
	return code.Stops(i) || code[i].Kind == indexer.Call && res.binary.NoReturn(code[i].Target)
}

// extract returns a routine of the code of an inlined call, as if that were a function by itself.
func (res *resolver) extract(call *frame) *routine {
	from := call.routine
	r := &routine{symbol: from.symbol, extracted: true}
	frames := map[*frame]*frame{}
	probes := slices.DeleteFunc(slices.Clone(from.probes), func(p probe) bool { return !p.frame.within(call) })
	blocks, scopes := map[*block]*block{}, map[*indexer.Scope]*indexer.Scope{}
	for i, next := 0, 0; i < len(from.code); i++ {
		first := next
		for ; next < len(probes) && probes[next].at == i; next++ {
			probes[next].at = len(r.code)
		}
		var location indexer.Location
		if out, ok := from.inlineDistance(i, call); ok {
			location = indexer.Location{Position: from.locations[i].Position, Scope: cutScope(from.locations[i].Scope, out, scopes)}
		} else if next == first {
			continue
		}
		if blocks[from.blocks[i]] == nil {
			blocks[from.blocks[i]] = &block{padding: from.blocks[i].padding}
		}
		r.code = append(r.code, from.code[i])
		r.locations = append(r.locations, location)
		r.blocks = append(r.blocks, blocks[from.blocks[i]])
	}
	r.begin()
	r.root = r.frameFor(callKey{guid: call.guid}, call.name)
	frames[call] = r.root
	for _, p := range probes {
		p.frame = r.copyFrame(p.frame, frames)
		r.addProbe(p)
	}
	r.readScopes(res.probes != nil)
	return r
}

func (r *routine) copyFrame(f *frame, copies map[*frame]*frame) *frame {
	if copies[f] == nil {
		key := f.callKey
		key.parent = r.copyFrame(f.parent, copies)
		copies[f] = r.frameFor(key, f.name)
	}
	return copies[f]
}

// cutScope returns a copy of a scope with only its innermost out callers.
func cutScope(s *indexer.Scope, out int, copies map[*indexer.Scope]*indexer.Scope) *indexer.Scope {
	if copies[s] == nil {
		cut := &indexer.Scope{Function: s.Function}
		if out > 0 {
			cut.Parent, cut.Call = cutScope(s.Parent, out-1, copies), s.Call
		}
		copies[s] = cut
	}
	return copies[s]
}
