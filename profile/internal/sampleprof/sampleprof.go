// Package sampleprof decodes LLVM's sample profiles, in text and in both binary
// encodings. It knows nothing of the profile model, of binaries or of source.
package sampleprof

// maxDepth bounds the nesting of inlined calls. Template-heavy C++ reaches about 100.
const maxDepth = 2000

// A Profile is the content of one file.
type Profile struct {
	Functions []*Function
	Probes    bool // sites are pseudo-probes, not lines
	Sensitive bool // it tells calls apart by their callers, whether or not they were inlined
	Repeats   bool // the counts of each nested function are in its outermost entry as well
}

// A Site is a point in a function.
type Site struct {
	Index         uint32 // a probe, or a line's distance from the declaration
	Discriminator uint32
}

// A Function is the counts of a function, or of one call of it.
type Function struct {
	Name     string // in a profile of hashed names, the hash in decimal
	Caller   *Frame // of a function that a context-sensitive profile lists by itself
	Site     Site   // of a nested function: the call
	Head     uint64 // how often it was called; not known of a nested function
	Checksum uint64
	Records  []Record
	Nested   []*Function
	Line     int // in text
}

// A Frame is one of the calls that led to a function.
type Frame struct {
	Name   string
	Site   Site
	Caller *Frame
}

// A Record is the count of a site.
type Record struct {
	Site    Site
	Count   uint64
	Targets []Target
	Line    int // in text
}

// A Target is a function that a site called.
type Target struct {
	Name  string
	Count uint64
}

// setAttributes takes in what LLVM noted about a calling context.
func (p *Profile) setAttributes(attributes uint64) {
	const duplicatedIntoBase = 4
	p.Repeats = p.Repeats || attributes&duplicatedIntoBase != 0 // LLVM repeats all or none, but does not mark them all
	p.Sensitive = p.Sensitive || attributes != 0
}
