//go:build !linux || !(amd64 || arm64)

package record

import (
	"fmt"
	"runtime"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// Run fails: only Linux has the interfaces that it needs.
func Run(Options) (*Recording, error) {
	cure := "Record on Linux, or have the program write a pprof profile, with Go's runtime/pprof, Rust's pprof crate or gperftools."
	if runtime.GOOS == "darwin" {
		cure = "Record with samply, as in `samply record --save-only ./app`, and then run `hotlens report`."
	}
	return nil, problem.Problem{
		Code:    "record-unsupported",
		Message: fmt.Sprintf("recording needs Linux on x86-64 or AArch64, and this is %s on %s", runtime.GOOS, runtime.GOARCH),
		Cure:    cure,
	}
}
