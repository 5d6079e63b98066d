package workspace

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

func (a *attempt) moduleOf(build *attribute.Build) Module {
	ran := build.Ran().Info()
	module := Module{Path: ran.Path, BuildID: ran.BuildID, Status: Assumed, Debug: a.of(build.Input).debug}
	if build.Output != nil {
		module.Input = build.Input.Info().Path
	}
	return module
}

func (a *attempt) addModule(m Module) {
	if !slices.Contains(a.snapshot.Modules, m) {
		a.snapshot.Modules = append(a.snapshot.Modules, m)
	}
}

// files returns the files that a module was read from.
func (m Module) files() []string {
	if m.Status == Missing {
		return nil
	}
	return slices.DeleteFunc([]string{m.Path, m.Input, m.Debug}, func(path string) bool { return path == "" })
}

func (a *attempt) warnOfUnusedBinaries() {
	for _, info := range a.given {
		used := slices.ContainsFunc(a.snapshot.Modules, func(m Module) bool {
			return slices.Contains(m.files(), info.Path) || info.Bolted && isMadeFrom(info, m)
		})
		blamed := slices.ContainsFunc(a.snapshot.Warnings, func(w problem.Problem) bool { return w.Path == info.Path })
		if !used && !blamed {
			a.warn(problem.Problem{
				Code: "binary-unused", Path: info.Path,
				Message: info.Path + " matches nothing in the profile",
				Cure:    "Leave it out, or name the binary that was profiled.",
			})
		}
	}
}

func isMadeFrom(output indexer.Info, m Module) bool {
	return m.BuildID != "" && discover.InputBuildID(output.BuildID) == m.BuildID
}
