package symbolized

// A Reason says why some weight is on no line.
type Reason string

// The reasons. They are part of the JSON output.
const (
	NoLine        Reason = "no-line"        // the compiler gave the instruction no line
	NoDebugInfo   Reason = "no-debug-info"  // no readable debug info covers the code
	NoSymbol      Reason = "no-symbol"      // the binary has no such function or address
	BinaryMissing Reason = "binary-missing" // the binary was not found or cannot be read
	Mismatched    Reason = "mismatched"     // the records do not fit the binary's code
	Ambiguous     Reason = "ambiguous"      // several functions have the name
	FunctionOnly  Reason = "function-only"  // the profile counts the function but not its code
	Undecoded     Reason = "undecoded"      // the machine code cannot be read
	Untranslated  Reason = "untranslated"   // BOLT moved the code and left no way back
	LineRemoved   Reason = "line-removed"   // the line was deleted after it was profiled
	Outside       Reason = "outside"        // the profile itself says that it is in no binary
	Stub          Reason = "plt-stub"       // the linker's code for calling a shared library
	SystemLibrary Reason = "system-library" // a library of macOS, which has no file
	Kernel        Reason = "kernel"
	JIT           Reason = "jit"
	Lost          Reason = "lost" // the profiler dropped the samples
)

// IsWithheld reports whether the code is in a binary that was found, but cannot be told for sure.
func (r Reason) IsWithheld() bool { return r == Mismatched || r == Ambiguous || r == Untranslated }

// Explain says what the reason means, as a phrase, and what would put that
// weight on lines, as a sentence. The cure is "" where nothing would.
func (r Reason) Explain() (meaning, cure string) {
	switch r {
	case NoLine:
		return "instructions that the compiler gave no line", ""
	case NoDebugInfo:
		return "code without debug info", "Build it with debug info (-g, or debug = true for Cargo), or add its debug file to the binaries."
	case NoSymbol:
		return "code in no function of the binary", "Use the profiled binary as it was before stripping."
	case BinaryMissing:
		return "code in a binary that was not found", "Name the binary with --binary or the binaries setting."
	case Mismatched:
		return "records that do not fit the binary", "Use the build that was profiled, or profile this one."
	case Ambiguous:
		return "a name that several functions have", "Build with -funique-internal-linkage-names and profile again."
	case FunctionOnly:
		return "functions that the profile counts only as a whole", "Use the perf.data or fdata file that the profile was made from."
	case Untranslated:
		return "code that BOLT moved and that cannot be traced back", "Keep both BOLT's input and its output at hand, and make the output with -enable-bat."
	case LineRemoved:
		return "lines deleted since they were profiled", "Rebuild and profile again."
	case Outside:
		return "code outside the profiled binaries", ""
	case Stub:
		return "the linker's stubs for calls into shared libraries", ""
	case Undecoded:
		return "machine code that cannot be decoded", "Name the binary itself, not only its debug file. Executions need x86-64 or AArch64."
	case SystemLibrary:
		return "the libraries of macOS", ""
	case Kernel:
		return "the kernel", ""
	case JIT:
		return "code generated at run time", "If it is a binary that was copied to memory, record from the program's start, with perf record --buildid-mmap."
	case Lost:
		return "samples that the profiler dropped", "Record at a lower rate (perf record -F) or with a larger buffer (-m)."
	}
	return string(r), ""
}
