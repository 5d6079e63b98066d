package assembly

import "github.com/hotlens/hotlens/indexer"

// Loops returns the loops of a function's code that have none within them, as indexes into it with the
// head first, and whether each instruction is in any loop at all. name returns the symbol at an address.
func Loops(code []indexer.Instruction, name func(indexer.Address) string, noReturn func(indexer.Address) bool) (innermost [][]int, inLoop []bool) {
	list := make([]Instruction, len(code))
	for i, in := range code {
		list[i].Address, list[i].Size, list[i].Kind = uint64(in.Address), int(in.Size), in.Kind
		list[i].Refers, list[i].Direct = uint64(in.Target), in.Target != 0
		if in.Kind == indexer.Call {
			list[i].Target.Symbol = name(in.Target)
		}
	}
	inLoop = make([]bool, len(code))
	loops := findLoops(list, noReturn)
	for i, l := range loops {
		if i+1 == len(loops) || loops[i+1].depth <= l.depth {
			innermost = append(innermost, l.body)
		}
		for _, member := range l.body {
			inLoop[member] = true
		}
	}
	return innermost, inLoop
}
