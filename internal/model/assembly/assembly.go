// Package assembly lists the machine code of a function with its counts. It is a query over a
// symbolized profile and the binary that ran. It opens no file, and does not judge whether the two belong together.
package assembly

import (
	"maps"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A Binary is the binary that ran, and the way from it to source. Addresses are its own, unless a method says otherwise.
type Binary interface {
	Architecture() objfile.Architecture
	// Code returns what ran of one of the profile's symbols.
	Code(*symbolized.SymbolCounts) ([]Code, error)
	// Origin returns the address in the profile's symbols that an address was made from, or 0. Only BOLT makes the two differ.
	Origin(indexer.Address) indexer.Address
	// Locate returns the source of ascending origins, and the profile's sources together with those that they add.
	Locate([]indexer.Address) ([]indexer.Location, []symbolized.Source, error)
	// Names returns the symbols that some addresses are in or, for a slot that the dynamic linker fills, lead to.
	Names([]indexer.Address) map[indexer.Address]Target
	// NoReturn reports whether a call of an address never comes back.
	NoReturn(indexer.Address) bool
}

// Code is the machine code under one symbol of the binary that ran.
type Code struct {
	Symbol       indexer.Symbol
	Bytes        []byte
	Instructions []indexer.Instruction // ascending, with gaps where the bytes are no instructions
	Rewritten    bool                  // by BOLT
	Cold         bool                  // it is one of BOLT's cold fragments
}

// A Target is a place that an instruction refers to.
type Target struct {
	Symbol string // mangled; "" if it has no name
	Offset uint64
}

// A Listing is the code of one function of a binary, in all its parts.
type Listing struct {
	Symbol  string // mangled
	Binary  string // the path of the file that the code is from
	Weight  uint64 // of Instructions
	Shared  bool   // the code was folded with other code
	Excerpt bool   // it has only the instructions of a function that was inlined here
	// Translated means that the profile counts BOLT's input, and the counts were carried over to the output's code.
	Translated bool

	Instructions []Instruction
	Loops        []Loop
	Texts        map[string]*linemap.Text // by path, the sources that the frames' lines are in; some may be missing
}

// An Instruction is one instruction, or some bytes that are none.
type Instruction struct {
	Address   uint64
	Size      int
	Text      string
	Undecoded bool // Text has the bytes
	Kind      indexer.Kind
	Part      string // the symbol that holds it
	Cold      bool
	Frames    []symbolized.Frame // innermost first; there is at least one

	Refers uint64 // the target of a direct branch, or the address of an operand; else 0
	Direct bool   // it is a direct branch
	Target Target // what is at Refers

	Count     uint64
	Never     bool   // Count is 0, and the profile would have seen it run
	Unknown   bool   // Count means nothing
	Inclusive uint64 // for a call, the weight of the stacks that go through it
	Taken     uint64 // for a conditional jump with HasTaken, the part of Count in which it jumped
	HasTaken  bool

	LoopDepth int // how many loops it is in

	origin indexer.Address
}

// A Loop is a cycle in a function's control flow, with those within it.
type Loop struct {
	Head   uint64 // the address at which it is entered
	Depth  int    // from 1
	Weight uint64
}

// Cost returns the instruction's count together with that of what it calls.
func (in *Instruction) Cost() uint64 { return saturate.Add(in.Count, in.Inclusive) }

// OwnFrame returns the innermost frame in the user's code, or else the innermost.
func (in *Instruction) OwnFrame() symbolized.Frame {
	for _, frame := range in.Frames {
		if frame.IsOwn {
			return frame
		}
	}
	return in.Frames[0]
}

// Clone returns a listing that can follow edits without changing l.
func (l *Listing) Clone() *Listing {
	clone := *l
	clone.Instructions, clone.Texts = slices.Clone(l.Instructions), maps.Clone(l.Texts)
	for i := range clone.Instructions {
		clone.Instructions[i].Frames = slices.Clone(l.Instructions[i].Frames)
	}
	return &clone
}

// Follow moves the frames to the lines of other versions of their files. current returns nil for a file that is unchanged.
func (l *Listing) Follow(current func(path string, text *linemap.Text) *linemap.Text) {
	edits := map[string]*linemap.Map{}
	for path, text := range l.Texts {
		now := current(path, text)
		if edits[path] = linemap.NewMap(text, now); edits[path] != nil {
			l.Texts[path] = now
		}
	}
	for _, in := range l.Instructions {
		for i := range in.Frames {
			if frame := &in.Frames[i]; frame.Line > 0 {
				line, fate := edits[frame.Path].Line(frame.Line)
				frame.Line, frame.Stale = line, frame.Stale || fate != linemap.Kept
			}
		}
	}
}
