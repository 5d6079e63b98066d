package cfg

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/indexer"
)

const (
	base     = 0x1000
	ordinary = 0x10 // callees, outside the function
	fatal    = 0x20
)

func at(i int) indexer.Address { return base + indexer.Address(i) }

func isFatal(callee indexer.Address) bool { return callee == fatal }

// assemble lays out instructions of one byte each.
func assemble(instructions ...indexer.Instruction) Code {
	for i := range instructions {
		instructions[i].Address, instructions[i].Size = at(i), 1
	}
	return instructions
}

func op(kind indexer.Kind, target indexer.Address) indexer.Instruction {
	return indexer.Instruction{Kind: kind, Target: target}
}

// randomCode returns a function whose loops all have a conditional way out.
func randomCode(r *rand.Rand) Code {
	n := 5 + r.IntN(40)
	code := make([]indexer.Instruction, n)
	for i := 1; i < n-1; i++ {
		switch r.IntN(10) {
		case 0, 1:
			if target := r.IntN(n); target != i+1 {
				code[i] = op(indexer.ConditionalJump, at(target))
			}
		case 2:
			code[i] = op(indexer.Jump, at(i+1+r.IntN(n-i-1)))
		case 3:
			code[i] = op(indexer.Call, ordinary)
		case 4:
			code[i] = op([]indexer.Kind{indexer.Nop, indexer.Nop, indexer.Return}[r.IntN(3)], 0)
		}
	}
	code[n-1] = op(indexer.Return, 0)
	return assemble(code...)
}

// execute runs code at random, and returns what ran and a record of each jump and call.
func execute(r *rand.Rand, code Code, takenOnly bool) ([]uint64, *Records) {
	const runs = 50
	counts := make([]uint64, len(code))
	records := &Records{Entries: []Transfer{{Count: runs}}, TakenOnly: takenOnly}
	for range runs {
		for i := 0; ; {
			counts[i]++
			next, kind := i+1, code[i].Kind
			taken := kind == indexer.Jump || kind == indexer.ConditionalJump && r.IntN(4) == 0
			if taken {
				next = int(code[i].Target - base)
			}
			if taken || kind == indexer.ConditionalJump && !takenOnly {
				records.Edges = append(records.Edges, Edge{From: i, To: next, Count: 1})
			} else if kind == indexer.Call {
				records.Calls = append(records.Calls, Transfer{At: i, Count: 1})
			} else if kind == indexer.Return {
				break
			}
			i = next
		}
	}
	return counts, records
}

func TestCountsAgreeWithExecution(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		code := randomCode(r)
		want, records := execute(r, code, seed%2 == 0)
		if got := NewGraph(code, records, isFatal).Counts(); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %+v\n got %v\nwant %v", seed, code, got, want)
		}
	}
}

func TestCounts(t *testing.T) {
	plain, ret := op(indexer.Plain, 0), op(indexer.Return, 0)
	entered := []Transfer{{Count: 10}}
	for name, test := range map[string]struct {
		code    Code
		records Records
		want    []uint64
	}{
		"an edge that skips a deleted block": {
			assemble(plain, op(indexer.ConditionalJump, at(4)), plain, ret, op(indexer.Jump, at(5)), ret),
			Records{Entries: entered, Edges: []Edge{{From: 0, To: 2, Count: 7}, {From: 0, To: 5, Count: 3}}},
			[]uint64{10, 10, 7, 7, 3, 3},
		},
		"a call that sometimes throws": {
			assemble(op(indexer.Call, ordinary), plain, op(indexer.Call, ordinary), ret),
			Records{Entries: entered, Calls: []Transfer{{At: 0, Count: 10}, {At: 2, Count: 6}}},
			[]uint64{10, 6, 6, 6},
		},
		"a call that never returns": {
			assemble(op(indexer.Call, fatal), plain, ret),
			Records{Entries: entered, Calls: []Transfer{{At: 0, Count: 10}}},
			[]uint64{10, 0, 0},
		},
		"a landing pad behind a throw": {
			assemble(ret, plain, op(indexer.Call, fatal), op(indexer.Nop, 0), plain, op(indexer.Jump, at(6)), op(indexer.Call, fatal)),
			Records{Entries: entered, Edges: []Edge{{From: 5, To: 6, Count: 3}}},
			[]uint64{10, 0, 0, 0, 3, 3, 3},
		},
		"a loop in a function that instrumentation skipped": {
			assemble(plain, plain, op(indexer.ConditionalJump, at(1)), ret),
			Records{Entries: entered},
			[]uint64{10, 0, 0, 0},
		},
	} {
		if got := NewGraph(test.code, &test.records, isFatal).Counts(); !slices.Equal(got, test.want) {
			t.Errorf("%s: counts %v, want %v", name, got, test.want)
		}
	}
}

func TestCodeBeforeAThrowIsDoubtful(t *testing.T) {
	code := assemble(
		op(indexer.ConditionalJump, at(4)),
		op(indexer.ConditionalJump, at(3)),
		op(indexer.Return, 0),
		op(indexer.Return, 0), // never ran
		op(indexer.Plain, 0),  // may have
		op(indexer.Call, fatal),
	)
	g := NewGraph(code, &Records{Edges: []Edge{{From: 0, To: 1, Count: 5}, {From: 1, To: 2, Count: 5}}}, isFatal)
	if got, want := g.MaybeExecuted(g.Counts(), isFatal), []bool{false, false, false, false, true, true}; !slices.Equal(got, want) {
		t.Errorf("MaybeExecuted = %v, want %v", got, want)
	}
}

// The records are what BOLT's inference makes of each run.
func TestRepair(t *testing.T) {
	const cold = 0x30
	plain, ret := op(indexer.Plain, 0), op(indexer.Return, 0)
	for name, test := range map[string]struct {
		code    Code
		records Records
		known   bool
		want    []uint64
	}{
		"the way past a cold part": {
			assemble(plain, op(indexer.ConditionalJump, cold), plain, ret),
			Records{Entries: []Transfer{{Count: 10}}, Exits: []Transfer{{At: 1, Count: 3}}},
			true, []uint64{10, 10, 7, 7},
		},
		"the same, called from a library": {
			assemble(plain, op(indexer.ConditionalJump, cold), plain, ret),
			Records{Exits: []Transfer{{At: 1, Count: 3}}},
			false, []uint64{0, 0, 0, 0},
		},
		"a fall-through that counts the jumps too, into a return": {
			assemble(op(indexer.ConditionalJump, at(3)), op(indexer.ConditionalJump, at(5)), ret,
				op(indexer.Call, ordinary), op(indexer.ConditionalJump, at(2)), ret),
			Records{
				Entries: []Transfer{{Count: 10}},
				Edges: []Edge{
					{From: 0, To: 1, Count: 3}, {From: 0, To: 3, Count: 4}, {From: 1, To: 2, Count: 1}, {From: 1, To: 5, Count: 2},
					{From: 4, To: 2, Count: 3}, {From: 4, To: 5, Count: 4},
				},
				Calls: []Transfer{{At: 3, Count: 4}},
			},
			true, []uint64{10, 6, 4, 4, 4, 6},
		},
		"a landing pad after a call that never returns": {
			assemble(op(indexer.ConditionalJump, at(2)), ret, op(indexer.Call, fatal), plain, op(indexer.Jump, cold)),
			Records{
				Entries: []Transfer{{Count: 10}},
				Edges:   []Edge{{From: 0, To: 1, Count: 10}, {From: 0, To: 2, Count: 4}, {From: 2, To: 3, Count: 4}},
				Calls:   []Transfer{{At: 2, Count: 4}},
				Exits:   []Transfer{{At: 4, Count: 4}},
			},
			true, []uint64{10, 10, 0, 4, 4},
		},
	} {
		g := NewGraph(test.code, &test.records, isFatal)
		if !g.NeedsRepair() {
			t.Fatalf("%s: needs no repair", name)
		}
		g.Repair(func(int) bool { return false }).Finish(test.known, isFatal)
		if got := g.Counts(); !slices.Equal(got, test.want) {
			t.Errorf("%s: counts %v, want %v", name, got, test.want)
		}
	}
}
