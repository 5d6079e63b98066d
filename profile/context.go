package profile

// A Context is the counts of a function in an LLVM sample profile: of all its
// calls, or of those from one site of another Context.
type Context struct {
	Function PlaceID // of kind WholeFunction
	Caller   int     // the index of an earlier context, or NoCaller
	Call     Site    // in the caller

	Entries    uint64
	HasEntries bool
	Checksum   uint64 // of its control flow, in a profile of probes; 0 if not known
	Repeated   bool   // another context has these counts as well
	Counts     []Count
}

// NoCaller is the Caller of a context that stands for calls from anywhere.
const NoCaller = -1

// A Site is a line or a probe of a function.
type Site struct {
	At            PlaceID // of kind LineOffset or ProbeIndex
	Discriminator uint32  // tells apart the blocks of a line, or the copies of a probe
}

// A Count is how often a site ran, and what it called.
type Count struct {
	Site
	Count   uint64
	Targets []Target
}

// A Target is a function that a site called.
type Target struct {
	Function PlaceID // of kind WholeFunction
	Count    uint64
}
