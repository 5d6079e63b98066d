package unwind

import (
	"strings"

	"github.com/hotlens/hotlens/internal/objfile"
)

// A specialFunction is code whose CFI does not lead to its caller.
type specialFunction struct {
	objfile.Range
	kind rowKind
}

// goStackSwitches returns the functions of Go's runtime that start a stack or move to another, which their CFI does not say.
func goStackSwitches(file objfile.File) (special []specialFunction) {
	functions, _ := file.Functions() // the join reports a damaged symbol table
	for _, f := range functions {
		var kind rowKind
		switch strings.TrimSuffix(f.Name, ".abi0") {
		case "runtime.systemstack", "runtime.asmcgocall", "runtime.cgocallback",
			"runtime.nanotime1", "runtime.walltime", "runtime.vgetrandom1", "time.now":
			kind = switchesStack
		case "runtime.goexit", "runtime.mstart", "runtime.rt0_go",
			"runtime.mcall": // the scheduler runs for no goroutine
			kind = outermost
		case "runtime.morestack", "gogo":
			kind = unusable
		default:
			continue
		}
		special = append(special, specialFunction{objfile.Range{Start: f.Address, End: f.Address + f.Size}, kind})
	}
	return special
}

// addGoFramePointer adds the rule for the frame pointer, which Go keeps and leaves out of its CFI.
func (r *row) addGoFramePointer(a objfile.Architecture) {
	r.isGo = true
	fp := abiOf(a).fp
	if a == objfile.ARM64 {
		r.columns = append(r.columns, column{fp, rule{kind: ruleOffset, offset: -wordSize}})
	} else if r.cfa.offset > wordSize {
		r.columns = append(r.columns, column{fp, rule{kind: ruleAtOffset, offset: -2 * wordSize}})
	}
}
