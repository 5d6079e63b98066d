package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// isSystems reports whether a binary came with the operating system, as the C
// library and the shell do. Nearly every profile touches some, and their sources
// and debug info are seldom at hand or wanted.
func (a *attempt) isSystems(path string) bool {
	installed := slices.ContainsFunc([]string{"/lib/", "/lib64/", "/bin/", "/usr/lib/", "/usr/lib64/", "/usr/bin/"}, func(folder string) bool {
		return strings.HasPrefix(filepath.ToSlash(path), folder)
	})
	return installed && !a.isOurs(path) && !a.isGiven(path)
}

// systemBinary returns the path of one of the tally's modules if it is the system's, or else "".
func (a *attempt) systemBinary(module int) string {
	if module == symbolized.NoModule || !a.isSystems(a.origins[module].path) {
		return ""
	}
	return a.origins[module].path
}

func (a *attempt) isOurs(path string) bool { return fspath.Holds(a.Root, path) }

func (a *attempt) isGiven(path string) bool {
	return slices.ContainsFunc(a.given, func(info indexer.Info) bool { return info.Path == path })
}

// warnOfFlaw says why a binary gives no lines for a share of the profile.
func (a *attempt) warnOfFlaw(flaw problem.Problem, share float64) {
	if flaw.Code == codeNoDebugInfo && a.isSystems(flaw.Path) {
		if share < noise {
			return
		}
		flaw.Cure = "To see its lines, install the package with its debug info, or name a debuginfod server."
	}
	a.warn(flaw)
}
