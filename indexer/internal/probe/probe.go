// Package probe decodes the two sections that clang -fpseudo-probe-for-profiling
// adds to a binary, also as BOLT rewrites them.
//
// It knows no symbols, so it leaves addresses relative to the function that they
// count from, and it knows nothing of source lines.
package probe

import (
	"crypto/md5"
	"encoding/binary"
	"math"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// The names of the sections.
const (
	DescriptorSection = ".pseudo_probe_desc"
	ProbeSection      = ".pseudo_probe"
)

// maxDepth bounds inlining. Heavy template code reaches a hundred or so.
const maxDepth = 10_000

// GUID returns the number by which LLVM knows a function's name.
func GUID(name string) uint64 {
	sum := md5.Sum([]byte(name))
	return binary.LittleEndian.Uint64(sum[:])
}

// A Descriptor is a function as the compiler saw it when it placed the probes.
type Descriptor struct {
	GUID, Checksum uint64
	Name           string
}

// Descriptors decodes [DescriptorSection]. A function may be listed more than once.
func Descriptors(section []byte) ([]Descriptor, error) {
	var descriptors []Descriptor
	c := cursor.New(section)
	for c.Len() > 0 {
		descriptors = append(descriptors, Descriptor{GUID: c.U64(), Checksum: c.U64(), Name: string(c.Bytes(c.ULEB()))})
	}
	if c.Err() != nil {
		return nil, c.Err()
	}
	return descriptors, nil
}

// A Tree is the content of [ProbeSection].
type Tree struct {
	Nodes []Node // parents come before their children
	Runs  []Run
}

// A Node is a function's body: at the top level, or inlined into another node.
type Node struct {
	GUID     uint64
	Parent   int    // an index into Nodes; -1 at the top level
	CallSite uint32 // the index of the call's probe in the parent
}

// A Run is a series of probes whose offsets count from one place.
type Run struct {
	Absolute bool   // they count from address 0
	Symbol   uint64 // or else from the symbol with this GUID
	Probes   []Probe
}

// A Probe marks a block or a call.
type Probe struct {
	Offset        uint64
	Node          int // an index into Nodes
	Index         uint32
	Discriminator uint32
	Type          Type
}

// A Type is what a probe marks.
type Type uint8

// The types of probe, numbered as in the section.
const (
	Block Type = iota
	IndirectCall
	DirectCall
)

// The parts of a probe's kind byte.
const (
	typeMask         = 0x0f
	sentinelBit      = 0x20
	discriminatorBit = 0x40
	deltaBit         = 0x80
)

// Decode decodes [ProbeSection].
func Decode(section []byte) (*Tree, error) {
	d := decoder{Cursor: cursor.New(section)}
	for d.Len() > 0 {
		d.node(-1, 0, 0)
	}
	if d.Err() != nil {
		return nil, d.Err()
	}
	return &d.tree, nil
}

type decoder struct {
	cursor.Cursor
	tree   Tree
	offset uint64 // of the previous probe
	// BOLT writes one absolute address, and then lets the deltas run on across functions.
	sawAbsolute bool
}

func (d *decoder) node(parent int, callSite uint32, depth int) {
	if depth > maxDepth {
		d.Fail("functions are inlined more than %d deep", maxDepth)
		return
	}
	guid, probes, inlinees := d.U64(), d.ULEB(), d.ULEB()
	node := len(d.tree.Nodes)
	d.tree.Nodes = append(d.tree.Nodes, Node{GUID: guid, Parent: parent, CallSite: callSite})
	if parent < 0 && !d.sawAbsolute {
		d.startRun(Run{Symbol: guid})
	}
	for ; probes > 0 && d.Err() == nil; probes-- {
		d.probe(node)
	}
	for ; inlinees > 0 && d.Err() == nil; inlinees-- {
		d.node(node, d.number(), depth+1)
	}
}

func (d *decoder) probe(node int) {
	p := Probe{Node: node, Index: d.number()}
	kind := d.U8()
	p.Type = Type(kind & typeMask)
	if p.Type > DirectCall {
		d.Fail("probe type %d is unknown", p.Type)
	}
	switch {
	case kind&deltaBit != 0:
		d.offset += uint64(d.SLEB())
	case kind&sentinelBit != 0: // the symbol is not named like the function
		d.startRun(Run{Symbol: d.U64()})
	default:
		if !d.run().Absolute {
			d.startRun(Run{Absolute: true})
		}
		d.offset, d.sawAbsolute = d.U64(), true
	}
	if kind&discriminatorBit != 0 {
		p.Discriminator = d.number()
	}
	if kind&sentinelBit == 0 {
		p.Offset = d.offset
		d.run().Probes = append(d.run().Probes, p)
	}
}

func (d *decoder) run() *Run { return &d.tree.Runs[len(d.tree.Runs)-1] }

// startRun begins a run, in place of the current one if that is empty.
func (d *decoder) startRun(r Run) {
	if n := len(d.tree.Runs); n > 0 && len(d.run().Probes) == 0 {
		d.tree.Runs = d.tree.Runs[:n-1]
	}
	d.tree.Runs = append(d.tree.Runs, r)
	d.offset = 0
}

func (d *decoder) number() uint32 {
	n := d.ULEB()
	if n > math.MaxUint32 {
		d.Fail("%d is too large for a probe's index or discriminator", n)
	}
	return uint32(n)
}
