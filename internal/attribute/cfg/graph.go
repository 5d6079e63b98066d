package cfg

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// Records are what a profile says of one function.
type Records struct {
	Edges   []Edge
	Entries []Transfer // control arrived from elsewhere, other than by a return
	Exits   []Transfer // a jump left the function
	Calls   []Transfer

	// TakenOnly means that the profile has no record of falling through.
	TakenOnly bool
}

// An Edge is control passing within the function. From may be any instruction
// of the block that it left.
type Edge struct {
	From, To            int
	Count, Mispredicted uint64
}

// A Transfer is control entering or leaving the function at an instruction.
type Transfer struct {
	At                  int
	Count, Mispredicted uint64
}

// OnlyEntries reports whether all that is known is that the function was entered.
func (r *Records) OnlyEntries() bool { return len(r.Edges)+len(r.Exits)+len(r.Calls) == 0 }

// A Graph is a function's basic blocks with their counts.
type Graph struct {
	code    Code
	records *Records
	blocks  []block
	blockOf []int32
	targets []int32        // by instruction: Code.Target
	marks   []mark         // by instruction
	calls   map[int]uint64 // of the instructions that are marked as counted
}

// A mark is a set of facts about an instruction.
type mark uint8

const (
	arrival     mark = 1 << iota // a jump or a record arrives at it
	deadEnd                      // it is a call that does not return
	countedCall                  // it is in Graph.calls
)

type block struct {
	first, last  int
	in, out      uint64
	entered      uint64      // the part of in that came from outside the function
	fellThrough  uint64      // the part of out that fell through
	taken        []Successor // the rest, by target
	mispredicted uint64
	undercounted bool // it ran, or may have, more often than the records say
}

// Elsewhere is the target of a jump that leaves the function.
const Elsewhere = -1

// NewGraph splits code into blocks and adds up the records. noReturn reports whether a callee never returns.
func NewGraph(code Code, records *Records, noReturn func(callee indexer.Address) bool) *Graph {
	g := &Graph{code: code, records: records, calls: make(map[int]uint64, len(records.Calls))}
	g.split(noReturn)
	for _, entry := range records.Entries {
		saturate.Grow(&g.block(entry.At).in, entry.Count)
		saturate.Grow(&g.block(entry.At).entered, entry.Count)
	}
	for _, call := range records.Calls {
		g.setCallCount(call.At, saturate.Add(g.CallCount(call.At), call.Count))
	}
	for _, exit := range records.Exits {
		last := code.Terminator(exit.At)
		g.follow(g.appendImpliedStep(nil, last), exit.Count)
		g.block(last).jump(Elsewhere, exit.Count)
		saturate.Grow(&g.block(last).mispredicted, exit.Mispredicted)
	}
	var buffer []step
	for _, edge := range records.Edges {
		steps := code.route(g.appendImpliedStep(buffer[:0], edge.From), edge.From, edge.To)
		if steps == nil {
			// BOLT made an edge that the input does not have, perhaps between two pieces of one block.
			if code.Terminator(edge.From) != code.Terminator(edge.To) {
				saturate.Grow(&g.block(edge.From).out, edge.Count)
				saturate.Grow(&g.block(edge.To).in, edge.Count)
			}
			continue
		}
		g.follow(steps, edge.Count)
		saturate.Grow(&g.block(steps[0].from).mispredicted, edge.Mispredicted)
		buffer = steps
	}
	return g
}

// Enter adds to the times that the function was entered at its start.
func (g *Graph) Enter(count uint64) {
	saturate.Grow(&g.blocks[0].in, count)
	saturate.Grow(&g.blocks[0].entered, count)
}

// split marks the instructions and makes the blocks.
func (g *Graph) split(noReturn func(callee indexer.Address) bool) {
	g.marks = make([]mark, len(g.code))
	g.targets = make([]int32, len(g.code))
	for i, in := range g.code {
		g.targets[i] = -1
		if in.Kind == indexer.Call && noReturn(in.Target) {
			g.marks[i] |= deadEnd
		} else if g.code.IsJump(i) {
			if g.targets[i] = int32(g.code.Target(i)); g.targets[i] >= 0 {
				g.marks[g.targets[i]] |= arrival
			}
		}
	}
	for _, edge := range g.records.Edges {
		g.marks[edge.To] |= arrival
	}
	for _, entry := range g.records.Entries {
		g.marks[entry.At] |= arrival
	}
	g.blockOf = make([]int32, len(g.code))
	last := int32(-1)
	cutOff := false // by a call that does not return, so that the next real instruction is a landing pad
	for i, in := range g.code {
		if i == 0 || g.isArrival(i) || g.code.EndsBlock(i-1) || cutOff && in.Kind != indexer.Nop {
			last, cutOff = last+1, false
		}
		cutOff = cutOff || g.isNoReturnCall(i)
		g.blockOf[i] = last
	}
	g.blocks = make([]block, last+1)
	for i, b := range g.blockOf {
		g.blocks[b].last = i
		if i > 0 && b != g.blockOf[i-1] {
			g.blocks[b].first = i
		}
	}
}

// appendImpliedStep appends the step that BOLT leaves out when a record's source is the
// jump right after a conditional jump: to BOLT the two are one block.
func (g *Graph) appendImpliedStep(steps []step, i int) []step {
	if i > 0 && !g.isArrival(i) && g.code[i].Kind == indexer.Jump && g.code[i-1].Kind == indexer.ConditionalJump {
		return append(steps, step{from: i - 1, to: i})
	}
	return steps
}

func (g *Graph) follow(steps []step, count uint64) {
	for _, s := range steps {
		from, to := g.block(s.from), g.block(s.to)
		switch {
		case s.taken:
			from.jump(s.to, count)
		case from != to:
			saturate.Grow(&from.out, count)
			saturate.Grow(&from.fellThrough, count)
		default:
			continue
		}
		saturate.Grow(&to.in, count)
	}
}

func (b *block) jump(target int, count uint64) {
	i, ok := b.findTaken(target)
	if !ok {
		b.taken = slices.Insert(b.taken, i, Successor{To: target})
	}
	saturate.Grow(&b.taken[i].Count, count)
	saturate.Grow(&b.out, count)
}

// findTaken returns where in b.taken a target is, or belongs.
func (b *block) findTaken(target int) (int, bool) {
	return slices.BinarySearchFunc(b.taken, target, func(s Successor, target int) int { return cmp.Compare(s.To, target) })
}

func (b *block) takenTo(target int) uint64 {
	if i, ok := b.findTaken(target); ok {
		return b.taken[i].Count
	}
	return 0
}

func (g *Graph) target(instruction int) int { return int(g.targets[instruction]) }

func (g *Graph) block(instruction int) *block { return &g.blocks[g.blockOf[instruction]] }

// isNoReturnCall reports whether instruction i is a call that does not return.
func (g *Graph) isNoReturnCall(i int) bool { return g.marks[i]&deadEnd != 0 }

func (g *Graph) isArrival(i int) bool { return g.marks[i]&arrival != 0 }

// Leaves reports whether instruction i is a direct call, or a direct jump to another function.
func (g *Graph) Leaves(i int) bool { return g.targets[i] < 0 && g.code[i].Target != 0 }

// CallCount returns how often the call at an instruction was made.
func (g *Graph) CallCount(call int) uint64 {
	if g.marks[call]&countedCall == 0 {
		return 0
	}
	return g.calls[call]
}

func (g *Graph) setCallCount(call int, count uint64) {
	g.marks[call] |= countedCall
	g.calls[call] = count
}

// StartsBlock reports whether instruction i is the first of a block.
func (g *Graph) StartsBlock(i int) bool { return g.block(i).first == i }

// A Jump is a jump instruction and how often it went to each target.
type Jump struct {
	At           int
	Taken        []Successor // by target
	Mispredicted uint64
	FellThrough  uint64
}

// A Successor is a target of a Jump: an instruction, or Elsewhere.
type Successor struct {
	To    int
	Count uint64
}

// Jumps returns the jumps that have records.
func (g *Graph) Jumps() []Jump {
	jumps := make([]Jump, 0, min(len(g.blocks), len(g.records.Edges)+len(g.records.Exits)))
	for _, b := range g.blocks {
		if !g.code.IsJump(b.last) || b.out == 0 || b.undercounted {
			continue
		}
		jumps = append(jumps, Jump{At: b.last, Taken: b.taken, Mispredicted: b.mispredicted, FellThrough: b.fellThrough})
	}
	return jumps
}

// LoopsToStart returns how often a jump within the function went to its first instruction.
func (g *Graph) LoopsToStart() uint64 {
	var loops uint64
	for _, b := range g.blocks {
		saturate.Grow(&loops, b.takenTo(0))
	}
	return loops
}

// Balance counts the blocks with records both in and out, and those among them
// where the two agree, as they do under instrumentation and not under sampling.
func (g *Graph) Balance() (balanced, all int) {
	for _, b := range g.blocks {
		if b.in > 0 && b.out > 0 {
			all++
			if b.in == b.out {
				balanced++
			}
		}
	}
	return balanced, all
}
