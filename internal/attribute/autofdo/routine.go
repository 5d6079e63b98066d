package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A routine is the code under one symbol, or an inlined copy that stands in for a function with none.
type routine struct {
	symbol   *indexer.Symbol
	borrowed bool // code is only a part of symbol's
	function *function

	code      cfg.Code
	locations []indexer.Location // by instruction
	blocks    []*block           // likewise
	counts    []uint64           // likewise
	probes    []probe            // in address order

	root    *frame // nil if neither probes nor debug info describe the code
	frames  []*frame
	byCall  map[callKey]*frame
	byScope map[*indexer.Scope]*frame

	ref symbolized.Ref // zero until it has a body
}

// A block is a machine basic block.
type block struct {
	padding bool // nothing leads into it

	probed bool // a probe gives its count

	// In the line form, the most that it can have run, and whether it ran just that often.
	level          uint64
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
func (l *layer) readRoutines(symbols []*indexer.Symbol) error {
	var addresses []indexer.Address
	for _, s := range symbols {
		code := l.binary.Code(s)
		if len(code) > 0 && len(addresses) > 0 && code[0].Address <= addresses[len(addresses)-1] {
			continue // it lies within another
		}
		for _, in := range code {
			addresses = append(addresses, in.Address)
		}
		l.routines = append(l.routines, &routine{symbol: s, code: code, blocks: l.blocksOf(code)})
	}
	locations, err := l.binary.Locate(addresses)
	if err != nil {
		return err
	}
	for _, r := range l.routines {
		r.locations, locations = slices.Clip(locations[:len(r.code)]), locations[len(r.code):]
		r.begin()
		if l.probes != nil {
			r.readProbes(l.probes)
		}
		r.readScopes(l.probes != nil)
	}
	return nil
}

func (r *routine) begin() {
	r.counts, r.byCall, r.byScope = make([]uint64, len(r.code)), map[callKey]*frame{}, map[*indexer.Scope]*frame{}
}

// blocksOf returns the block of each instruction. It cannot see where jump tables lead.
func (l *layer) blocksOf(code cfg.Code) []*block {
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
		case l.stops(code, i-1):
			blocks[i] = &block{padding: in.Kind == indexer.Nop}
		case code.EndsBlock(i - 1):
			blocks[i] = &block{}
		default:
			blocks[i] = blocks[i-1]
		}
	}
	return blocks
}

// stops reports whether control cannot go from an instruction to the next one.
func (l *layer) stops(code cfg.Code, i int) bool {
	return code.Stops(i) || code[i].Kind == indexer.Call && l.binary.NoReturn(code[i].Target)
}

// borrow returns a routine of the code of an inlined call, as if that were a function by itself.
func (l *layer) borrow(call *frame) *routine {
	from := call.routine
	r := &routine{symbol: from.symbol, borrowed: true}
	frames := map[*frame]*frame{}
	probes := slices.DeleteFunc(slices.Clone(from.probes), func(p probe) bool { return !p.frame.within(call) })
	blocks, scopes := map[*block]*block{}, map[*indexer.Scope]*indexer.Scope{}
	for i, next := 0, 0; i < len(from.code); i++ {
		first := next
		for ; next < len(probes) && probes[next].at == i; next++ {
			probes[next].at = len(r.code)
		}
		var location indexer.Location
		if out, ok := from.stepsOut(i, call); ok {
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
	r.readScopes(l.probes != nil)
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

// cutScope returns a copy of a scope that ends so many steps out.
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
