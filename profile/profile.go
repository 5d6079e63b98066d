// Package profile reads performance profiles of many formats into one model.
//
// The model is organised by how a profile names a place, not by its format. The
// package knows nothing of binaries: what a place means is for its caller to say.
package profile

import "time"

// A Profile is the content of one file.
type Profile struct {
	Format   Format
	Modules  []ModuleInfo  // the binaries that it names, if its format names any
	Places   []Place       // each one once; records refer to them by index
	Lines    []int32       // in a text format, the line that first names each of Places, or starts the sample that does
	Series   []*Series     // one for each metric, the default first
	Labels   [][]Label     // each set once, sorted; observations refer to them by index
	Elapsed  time.Duration // the length of the recording by the clock; 0 if unknown
	Warnings []Warning

	// SourceModules has the path of the binary that each function of the Source places is in, where the profile tells.
	SourceModules map[string]string
	// SourceBuildIDs has the build IDs of those binaries, by path.
	SourceBuildIDs map[string]string
	// Revisions are those of the source, where the profile tells, as Pyroscope's do.
	Revisions []string

	// Names has the producer's name for the function at some of the places that are addresses.
	Names map[PlaceID]string
	// Folded has the Source places whose code the linker merged with that of other functions.
	Folded map[PlaceID]bool

	// Translated means that BOLT collected the profile on a binary it had
	// optimized, and has already turned the offsets into those of the input.
	Translated bool
}

// A Format is a kind of profile file.
type Format string

// The formats.
const (
	Fdata         Format = "fdata"
	PreAggregated Format = "pre-aggregated"
	BoltYAML      Format = "bolt-yaml"
	PerfData      Format = "perf.data"
	PerfScript    Format = "perf-script"
	Pprof         Format = "pprof"
	SampleProfile Format = "llvm-sample"
	Callgrind     Format = "callgrind" // cachegrind's files too
	Lcov          Format = "lcov"
	GcovJSON      Format = "gcov-json"
	GoCover       Format = "go-cover"
	Samply        Format = "samply" // the processed format of the Firefox Profiler
)

// IsCoverage reports whether the format counts the source's executions in a build that was made for that purpose.
func (f Format) IsCoverage() bool { return f == Lcov || f == GcovJSON || f == GoCover }

// A Warning is a flaw that leaves the rest of the profile usable.
type Warning struct {
	Code, Message, Cure string
}

// A Module names a binary. The zero value is "the profiled binary" of a format that names none.
type Module struct {
	Path    string // as recorded
	BuildID string // in hex; perf may have padded it with zeros to 20 bytes
}

// ModuleInfo is a module and what the profile saw of it.
type ModuleInfo struct {
	Module
	Mappings []Mapping    // its distinct executable mappings
	Files    []MappedFile // the distinct files behind them, where the profile tells
}

// A Mapping is a part of a file that was in memory.
type Mapping struct {
	Offset, Size uint64
}

// A PlaceID is an index into Profile.Places.
type PlaceID uint32

// A Place is a point in a program, as a profile names it. Places are comparable.
type Place struct {
	Kind   PlaceKind
	Index  uint32
	Module Module
	Symbol string
	Offset uint64
	Source SourceLine
}

// A PlaceKind says which fields of a Place are set, and what its Offset is.
type PlaceKind uint8

// The kinds of place.
const (
	Outside        PlaceKind = iota // in no known binary
	Kernel                          // in the kernel
	JIT                             // in code that no file backs
	FileOffset                      // Offset in Module's file
	Address                         // Offset is an ELF address of Module
	SymbolOffset                    // Offset from Symbol: in BOLT's spelling, or in perf script's if Module has a path
	BlockIndex                      // Offset bytes into the basic block of Symbol that BOLT numbers Index
	LineOffset                      // Offset lines after the declaration of Symbol
	ProbeIndex                      // Offset is the index of a pseudo-probe of Symbol
	Source                          // the line Source of the function Symbol; Index is a column, or 0
	WholeFunction                   // the function Symbol; a profile of hashed names spells it as LLVM's GUID, in decimal
	SecondaryEntry                  // the entry point of Symbol that BOLT numbers Index, from 1
	ProbeOfGUID                     // the pseudo-probe Index of the function whose GUID is Offset; with Index 0, that function
	RuntimeAddress                  // Offset is an address in the running process, in a binary that the profile does not tell
	ImageOffset                     // Offset from the start of Module in memory: its first loaded segment
)

// PageOffset returns the Index that a SymbolOffset place of perf script has if its symbol
// starts at an address: where in a page that is, plus 1. An Index of 0 means that it is unknown.
func PageOffset(address uint64) uint32 {
	const smallestPage = 4096
	return uint32(address%smallestPage) + 1
}

// A SourceLine is a place that the profile's producer has symbolized.
type SourceLine struct {
	File         string
	Line         int32
	FunctionLine int32 // 0 if not recorded
}

// A Basis says how counts were obtained.
type Basis string

// The bases.
const (
	Counted  Basis = "counted"  // by instrumentation: what has no record did not happen
	Branches Basis = "branches" // from branch records
	Probes   Basis = "probes"   // by pseudo-probe
	Samples  Basis = "samples"
)

// A Method is a way to count that tells more than the Basis does. Most series have none.
type Method string

// The methods.
const (
	// Simulation counts every event of the real binary, as valgrind does. Its executions are Stretches,
	// and Branches are its calls and, with HasJumps, its jumps.
	Simulation Method = "simulation"
	// Coverage counts source lines in another build, as Samples of one place each. Branches are the entries of functions.
	Coverage Method = "coverage"
)

// Executions is the name of the metric of every basis but Samples.
const Executions = "executions"

// A Series is the records of one metric. Records about the same places may repeat, and add up.
type Series struct {
	Metric string
	Basis  Basis
	Method Method
	Unit   string // "count", "nanoseconds", "bytes"...
	Event  string // for Executions, the event that triggered the samples, if known

	SampleCount uint64 // how many samples were taken; 0 if exact or unknown
	Lost        uint64 // the weight of the samples that the profiler dropped

	Branches []Branch
	Runs     []Run
	Samples  []Sample
	Accesses []Access
	Contexts []Context
	Graphs   []Graph

	Stretches []Stretch

	// Observations divide the weight of Samples by label and time, if the format tells either.
	Observations []Observation
	TimeSlice    time.Duration // 0 if the observations have no times

	// CallChains means that perf or samply collected the callers of Samples. Such a chain can
	// skip frames, end early or run on into garbage, which only the binaries can tell.
	CallChains bool

	// HasJumps means that a Simulation recorded every jump that was taken.
	HasJumps bool

	// ContextSensitive means that a Context with a caller need not have been inlined there.
	ContextSensitive bool
}

// A Branch is a transfer of control. Between SymbolOffset places it is an edge
// of BOLT's graph, and may be a fall-through; elsewhere it was taken.
type Branch struct {
	From, To            PlaceID
	Count, Mispredicted uint64
}

// A Run is straight-line execution, up to and including the instruction at Last.
type Run struct {
	First, Last PlaceID
	Count       uint64
}

// A Stretch is instructions, in ascending order, that each ran Count times. Most that a simulator
// counts ran as often as the one before, and a place for each would take ten times the size of the file.
type Stretch struct {
	First PlaceID
	Steps []uint8 // how many bytes each of the others starts after the one before
	Count uint64
}

// A Sample is a weight on a call stack. Stack[0] is where the program was, and
// each later place lies within the call that led to the one before it.
type Sample struct {
	Stack  []PlaceID
	Weight uint64
	End    StackEnd
}

// A StackEnd says whether a stack reaches the start of its thread.
type StackEnd uint8

// The ways that a stack can end.
const (
	EndUnknown StackEnd = iota // the profile does not tell, or has no callers at all
	EndComplete
	EndIncomplete // its outer callers are missing
)

// An Access is a memory record: an instruction touched data.
type Access struct {
	At    PlaceID
	Data  string // a symbol in BOLT's spelling, or "" for none
	Count uint64
}
