// Package boltyaml decodes BOLT's YAML profiles, and says where in the text each
// part is. It knows nothing of package profile's model, or of binaries.
package boltyaml

// A Document is one profile. Its strings share memory with the text.
type Document struct {
	BinaryName, BuildID string
	Origin, Events      string
	Flags               []string
	DepthFirst          bool // blocks are numbered in depth-first order, not by address
	Functions           []Function
	Descriptors         []Descriptor // BOLT 22's; 19 has one in each function
}

// A Span is a part of the text.
type Span struct {
	Start, End int // in bytes
	Line       int
}

// Holds reports whether an offset is in the span or at its end.
func (s Span) Holds(offset int) bool { return s.Start <= offset && offset <= s.End }

// A Function is a function that has a profile.
type Function struct {
	Span
	Name       string
	NameSpan   Span
	ID         uint32
	BlockCount uint32
	Exec       uint64
	Blocks     []Block
	Inlined    []Node // the inline tree, from the function itself on
	Descriptor Descriptor
}

// A Block is a basic block.
type Block struct {
	Span
	ID, Instructions   uint32
	Hash, Exec, Events uint64
	Successors         []Successor
	Calls              []Call
	Probes             []Probe
}

// A Successor is an edge to another block of the function.
type Successor struct {
	Span
	Block               uint32
	Count, Mispredicted uint64
}

// A Call is a call or a jump to another function.
type Call struct {
	Span
	CalleeSpan          Span   // from fid to disc
	Offset              uint32 // from the block's start
	Callee              uint32 // a Function's ID; 0 if unknown
	Entry               uint32 // 0 for the callee's main entry
	Count, Mispredicted uint64
}

// A Probe is a mention of a pseudo-probe. BOLT 22 crosses lists of probes with
// lists of nodes; each number in either is a Probe, paired with the other list's first.
type Probe struct {
	Span
	GUID  uint64 // of the function that it was placed in; 0 if the profile does not say
	Index uint32
	node  uint32
}

// A Node is a function in an inline tree.
type Node struct {
	Span
	GUID       uint64
	descriptor uint32
}

// A Descriptor is the checksum that a function had when its probes were placed.
type Descriptor struct {
	Span
	GUID, Checksum uint64
}

// An Error says what is wrong at a line.
type Error struct {
	Line   int
	Reason string
	Fault  Fault
}

func (e *Error) Error() string { return e.Reason }

// A Fault is a kind of Error.
type Fault uint8

// The faults.
const (
	Malformed Fault = iota
	Cut
	UnknownVersion
	Joined // another document follows
)
