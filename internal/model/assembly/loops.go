package assembly

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
)

// maxLoopDepth bounds the work on an interpreter, whose cycles can nest once for each opcode.
const maxLoopDepth = 6

type loop struct {
	head, depth int
	body        []int
}

// findLoops returns the loops of a function, each before those within it. A backward jump alone makes
// no loop, since compilers and BOLT put rare code at the end, from where it jumps back.
//
// A loop is a strongly connected part of the control flow. Those within it are what is still connected without its head.
func findLoops(list []Instruction, noReturn func(indexer.Address) bool) (loops []loop) {
	successors := controlFlow(list, noReturn)
	var search func(nodes []int, depth int)
	search = func(nodes []int, depth int) {
		for _, cycle := range cycles(successors, nodes) {
			head := cycle[0]
			body := slices.DeleteFunc(slices.Clone(cycle), func(i int) bool { return i == len(list) })
			if head == len(list) {
				head = body[0]
			}
			if loops = append(loops, loop{head, depth, body}); depth < maxLoopDepth {
				search(cycle[1:], depth+1)
			}
		}
	}
	all := make([]int, len(successors))
	for i := range all {
		all[i] = i
	}
	search(all, 1)
	return loops
}

// controlFlow returns the successors of each instruction. One more node, the last, stands for the
// jump tables: it leads from every indirect jump to the code that nothing else leads to.
func controlFlow(list []Instruction, noReturn func(indexer.Address) bool) [][]int {
	index, isTarget := make(map[uint64]int, len(list)), map[uint64]bool{}
	// A Go function starts again after it has grown its stack, which is no loop.
	restarts := false
	for i, in := range list {
		index[in.Address], isTarget[in.Refers] = i, isTarget[in.Refers] || in.Direct
		restarts = restarts || strings.HasPrefix(in.Target.Symbol, "runtime.morestack")
	}
	tables := len(list)
	successors, reached := make([][]int, tables+1), make([]bool, tables)
	for i, in := range list {
		link := func(address uint64) {
			if to, ok := index[address]; ok && (to != 0 || !restarts) {
				successors[i], reached[to] = append(successors[i], to), true
			}
		}
		switch {
		case in.Kind == indexer.Return, in.Kind == indexer.Trap:
		case in.Kind == indexer.Call && in.Direct && noReturn(indexer.Address(in.Refers)):
		case in.Kind == indexer.Jump && in.Direct:
			link(in.Refers)
		case in.Kind == indexer.Jump:
			if in.Refers == 0 { // one through a fixed slot is a tail call
				successors[i] = []int{tables}
			}
		case in.Kind == indexer.ConditionalJump:
			link(in.Refers)
			fallthrough
		default:
			link(in.Address + uint64(in.Size))
		}
	}
	for i := 1; i < len(list); i++ {
		if !reached[i] && list[i].Kind == indexer.Nop && i+1 < len(list) {
			// Padding leads nowhere, so what follows it may be a case of a table.
			successors[i] = nil
			reached[i+1] = isTarget[list[i+1].Address]
		} else if !reached[i] {
			successors[tables] = append(successors[tables], i)
		}
	}
	return successors
}

// cycles returns the strongly connected components among some nodes that have a cycle, by
// Tarjan's algorithm. Each has its nodes in the order of the search, so its entry comes first.
func cycles(successors [][]int, nodes []int) (found [][]int) {
	const unseen, done = 0, -1
	state := make(map[int]int, len(nodes)) // otherwise the height on the stack
	for _, n := range nodes {
		state[n] = unseen
	}
	var stack []int
	var visit func(n int) int
	visit = func(n int) (lowest int) {
		stack = append(stack, n)
		height := len(stack)
		state[n], lowest = height, height
		for _, next := range successors[n] {
			if s, ok := state[next]; ok && s == unseen {
				lowest = min(lowest, visit(next))
			} else if ok && s != done {
				lowest = min(lowest, s)
			}
		}
		if lowest == height {
			component := stack[height-1:]
			for _, member := range component {
				state[member] = done
			}
			if len(component) > 1 || slices.Contains(successors[n], n) {
				found = append(found, slices.Clone(component))
			}
			stack = stack[:height-1]
		}
		return lowest
	}
	for _, n := range nodes {
		if state[n] == unseen {
			visit(n)
		}
	}
	return found
}
