//go:build linux && (amd64 || arm64)

package record

import "time"

// A location is an instruction in a region. The zero value is an address that nothing was mapped at.
type location struct {
	region *region
	offset uint64 // in the module's file
}

// A stackID is an index into samples.nodes. The stack 0 is empty.
type stackID uint32

// A node is a stack, as its innermost location and the stack of that one's caller.
type node struct {
	caller stackID
	location
}

// A stack is a call stack, and the value of the label that says whether it reaches the start of its thread.
type stack struct {
	id  stackID
	end string
}

// A sampleKey is what tells the samples of a profile apart.
type sampleKey struct {
	stack
	pid, tid        int
	process, thread string
}

// A weight is what some samples stand for.
type weight struct {
	count int64
	cpu   int64 // nanoseconds, or cycles if samples.inCycles
	wall  time.Duration
}

func (w *weight) add(other weight) {
	w.count, w.cpu, w.wall = w.count+other.count, w.cpu+other.cpu, w.wall+other.wall
}

// samples holds the sums. Its size follows the number of distinct stacks, not the length of the recording.
type samples struct {
	nodes   []node
	nodeIDs map[node]stackID
	keys    []sampleKey // in the order of their first sample
	weights map[sampleKey]weight

	total    weight
	lost     int64
	inCycles bool
	period   time.Duration
}

func newSamples() samples {
	return samples{nodes: make([]node, 1), nodeIDs: map[node]stackID{}, weights: map[sampleKey]weight{}}
}

// push returns the stack of a location and its callers.
func (s *samples) push(caller stackID, at location) stackID {
	n := node{caller, at}
	id, ok := s.nodeIDs[n]
	if !ok {
		id = stackID(len(s.nodes))
		s.nodes, s.nodeIDs[n] = append(s.nodes, n), id
	}
	return id
}

func (s *samples) add(t *thread, st stack, w weight) {
	key := sampleKey{st, t.process.pid, t.tid, t.process.name, t.name}
	sum, ok := s.weights[key]
	if !ok {
		s.keys = append(s.keys, key)
	}
	sum.add(w)
	s.weights[key] = sum
	s.total.add(w)
}
