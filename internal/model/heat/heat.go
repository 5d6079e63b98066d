// Package heat holds what a profile says about source: counts by file, line and
// function. It knows nothing of profile formats, binaries, disks or editors, and
// its values never change once built.
package heat

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Heat is one metric of one set of profiles. The weights of its lines and its
// unattributed weights add up to Total.
type Heat struct {
	Metric       symbolized.Metric
	Total        uint64
	Samples      uint64 // how many samples Total rests on; 0 if exact or unknown
	Unattributed map[symbolized.Reason]uint64
	Files        map[string]*File // by Path
	Functions    []*Function      // hottest first
	BaseTotal    uint64           // the baseline's Total; 0 without a baseline
	Pairing      *Pairing         // nil unless the lines have timings
	Comparison   Comparison       // zero without a baseline

	Cost             Cost        // the one in force, for ranks, tints and comparisons
	NotOwn           uint64      // the weight that is on none of the user's lines; with their Own it makes Total
	NotOwnBy         []Part      // what that is, by outermost function or by reason, heaviest first
	InlinedFunctions []*Function // hottest first; the Functions that they are in have their Weight too
	Stacks           Stacks
	Threads          []Thread      // heaviest first
	Elapsed          time.Duration // the length of the recordings by the clock; 0 if unknown
}

// A Position is a line of a file, counted from 1. The zero value is nowhere.
type Position struct {
	Path string
	Line int
}

// A File is the heat of one source file, in the lines of Source.
type File struct {
	Path      string        // absolute, after mapping
	Found     bool          // whether Path exists on this machine
	Source    *linemap.Text // the text that the line numbers refer to; nil if not found
	Lines     []*Line       // those with a known count, ascending
	Unknown   []int         // lines with code in a profiled function but no known count, ascending
	Functions []*Function   // those declared here, by line and then hottest first
	Inlined   []*Function   // likewise, of InlinedFunctions
	IsOwn     bool          // it is the user's code
	// Uncounted has the lines of Unknown that have an own cost all the same, from the calls inlined there. Their Count means nothing.
	Uncounted []*Line
}

// A Line is a source line with a known count. For executions a Count of 0 means
// that it never ran; for samples, that all its cost is Inclusive.
type Line struct {
	Position
	Count      uint64
	Weight     uint64 // what shares, ranks and colours come from
	Inclusive  uint64 // samples: Count plus what was inlined into the line or called from it
	Own        uint64 // 0 outside the user's code
	ColdWeight uint64 // the part of Weight in code that BOLT had moved to a cold fragment
	Cold       bool   // BOLT moved some of its code to a cold fragment
	Derived    bool   // its only code is an inlined call, and Count is how often that was entered
	Shared     bool   // the code was folded with other code, or cannot be told from it
	Partial    bool   // a copy of it ran uncounted, so Count is a lower bound
	Stale      bool   // the count is from another version of the code
	Gone       bool   // only the baseline has a count for it; Count is not known to be 0

	OwnIn    []Part   // the library functions that Own is in, as the line calls or inlines them, heaviest first
	Branches []Branch // most executed first
	Calls    []Call   // whom it called, most first
	Copies   []Copy   // where its code is, most executed first
	Accesses []Access // the data it touched, most first
	Remarks  []Remark // the compiler's; see CurrentRemarks
	Timing   *Timing  // nil without a Pairing; see CurrentTiming
	Record   Position // an entry about this line in a text profile
	Base     *Base    // nil without a baseline, or if the baseline has no such line
}

// A Branch is one jump instruction that can go more than one way.
type Branch struct {
	Ways         []Way  // a conditional jump has two, the taken one first
	Mispredicted uint64 // 0 also where the profile does not record it
}

// A Way is one direction of a Branch.
type Way struct {
	To    Position
	Count uint64
	Taken bool // false for falling through
}

// A Call is one end of a call, as seen from the other end.
type Call struct {
	Symbol  string   // "" for code outside the profiled binaries
	At      Position // a callee's entry, or a caller's call site
	Count   uint64   // calls, or for samples their weight
	Inlined bool
}

// A Copy is one instance of a line's code: in its own function, or inlined.
type Copy struct {
	Symbol    string   // of the function that holds the machine code
	InlinedAt Position // the call that was inlined; zero for a copy that was not
	Count     uint64
}

// An Access is the data that memory records show a line to have touched.
type Access struct {
	Name  string // a data symbol, or "" for the heap and the stack
	Count uint64
}

// A Function is a function of the binary, with all its fragments.
type Function struct {
	Position                 // its declaration; zero without debug info
	Symbol            string // as the profile's producer spells it
	Mangled           string // what Name is made from: Symbol, or the one in the source that a compiler derived it from
	Name              string // demangled; for a library's inlined function only FullName has it
	Module            string // the path of its binary; "" if unknown
	Inlined           bool   // it is one of InlinedFunctions
	IsOwn             bool   // the user's code declares it
	Entries           uint64 // how often it was called
	HasEntries        bool   // false where the profile cannot tell
	Weight            uint64
	Inclusive         uint64 // samples: Weight plus what it called
	Own               uint64 // without that of the user's other functions, even where they were inlined into it
	OwnNoLine         uint64 // the part of Own that is on none of its lines, and so in NotOwn
	ColdWeight        uint64 // the part of Weight in its cold fragments
	UnoptimizedWeight uint64 // the part of Weight that ran in a BOLT output, where BOLT had left the function as it was
	Shared            bool
	Partial           bool // instrumentation skipped its code, so Weight is a lower bound
	Stale             bool
	Gone              bool // only the baseline has it

	Callers  []Call  // most first
	Lines    []Share // the lines that its Weight is on, inlined ones too, heaviest first
	OwnLines []Share // the lines that its Own is on, heaviest first
	Record   Position
	Base     *Base
}

// FullName returns the demangled name. There are too many inlined functions to work all theirs out beforehand.
func (f *Function) FullName() string {
	if f.Name == "" {
		return symname.Demangle(f.Mangled)
	}
	return f.Name
}

// ShortName returns Name without parameters and template arguments.
func (f *Function) ShortName() string { return symname.Short(f.Mangled) }

// A Share is the part of a function's weight that lies on one line.
type Share struct {
	Position
	Weight uint64
}

// Line returns line n of the file, or nil if its count is not known.
func (f *File) Line(n int) *Line {
	i, ok := slices.BinarySearchFunc(f.Lines, n, func(l *Line, n int) int { return cmp.Compare(l.Line, n) })
	if !ok {
		return nil
	}
	return f.Lines[i]
}

// Weight returns the sum of the weights of the file's lines.
func (f *File) Weight() uint64 {
	var weight uint64
	for _, l := range f.Lines {
		saturate.Grow(&weight, l.Weight)
	}
	return weight
}

// Own returns the sum of the own costs of the file's lines.
func (f *File) Own() (own uint64) {
	for _, lines := range [][]*Line{f.Lines, f.Uncounted} {
		for _, l := range lines {
			saturate.Grow(&own, l.Own)
		}
	}
	return own
}

// IsUnknown reports whether line n has code, but no known count.
func (f *File) IsUnknown(n int) bool {
	_, found := slices.BinarySearch(f.Unknown, n)
	return found
}

// Share returns weight as a fraction of the total.
func (h *Heat) Share(weight uint64) float64 {
	if h.Total == 0 {
		return 0
	}
	return float64(weight) / float64(h.Total)
}
