package remarks

import (
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/disasm"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A vectorUse says how far some code works on vectors.
type vectorUse uint8

const (
	noVectors   vectorUse = iota
	someVectors           // as scalar code does too, to copy a struct or pair two operations
	computesVectors
)

// These match the text of instructions, of x86-64 and then of AArch64. Bytes that were not decoded are likeliest a vector instruction.
var (
	vectorMove       = regexp.MustCompile(`^\.byte|[xyz]mmword|^v?p(?:mov[sz]x|unpck)|\b[qvz]\d+\b`)
	vectorArithmetic = regexp.MustCompile(`^v?(?:p(?:add|sub|mul)\w*|(?:add|mul|div|sqrt|fn?madd\d+)p[sd]) |^f?(?:add|sub|mul|mla|div) [vz]\d+\.`)
	scalarArithmetic = regexp.MustCompile(`^v?(?:add|sub|mul|div|sqrt|fn?madd\d+)s[sd] |^f(?:add|sub|mul|madd|div) [sd]\d`)
)

// markVectorLoops finds out which of a function's loops work on vectors. Its caller guards against faults in the file.
func (f *function) markVectorLoops(file objfile.File, segments []indexer.Segment) {
	texts := map[*loop][]string{}
	for _, in := range f.code {
		for _, segment := range segments {
			if at := uint64(in.Address - segment.Address); in.loop != nil && at < segment.Size {
				code, _ := file.Bytes(uint64(segment.Offset)+at, uint64(in.Size)) // it has been read before
				texts[in.loop] = append(texts[in.loop], disasm.Decode(file.Header().Architecture, code, uint64(in.Address), disasm.Intel).Text)
			}
		}
	}
	for l, code := range texts {
		l.vectors = vectorUseOf(code)
	}
}

func vectorUseOf(code []string) vectorUse {
	switch {
	case slices.ContainsFunc(code, vectorArithmetic.MatchString) && !slices.ContainsFunc(code, scalarArithmetic.MatchString):
		return computesVectors
	case slices.ContainsFunc(code, vectorMove.MatchString), slices.ContainsFunc(code, vectorArithmetic.MatchString):
		return someVectors
	}
	return noVectors
}
