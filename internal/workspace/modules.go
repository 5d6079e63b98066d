package workspace

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

func moduleOf(set *binaries.Set, build *attribute.Build) Module {
	ran := build.Ran().Info()
	module := Module{Path: ran.Path, BuildID: ran.BuildID, Status: Assumed, Debug: set.Of(build.Input).Debug, System: set.IsSystem(ran.Path)}
	if build.Output != nil {
		module.Input = build.Input.Info().Path
	}
	return module
}

// files returns the files that a module was read from.
func (m Module) files() []string {
	if m.Status == Missing {
		return nil
	}
	return slices.DeleteFunc([]string{m.Path, m.Input, m.Debug}, func(path string) bool { return path == "" })
}

// unusedBinaries warns of the given binaries that are neither among the modules nor in another warning.
func unusedBinaries(given []indexer.Info, modules []Module, warnings problem.List) (unused problem.List) {
	for _, info := range given {
		used := slices.ContainsFunc(modules, func(m Module) bool {
			return slices.Contains(m.files(), info.Path) || info.Bolted && isMadeFrom(info, m)
		})
		blamed := slices.ContainsFunc(warnings, func(w problem.Problem) bool { return w.Path == info.Path })
		if !used && !blamed {
			unused.Add(problem.Problem{
				Code: "binary-unused", Path: info.Path,
				Message: info.Path + " matches nothing in the profile",
				Cure:    "Leave it out, or name the binary that was profiled.",
			})
		}
	}
	return unused
}

func isMadeFrom(output indexer.Info, m Module) bool {
	return discover.IsInputBuildID(m.BuildID, output.BuildID)
}
