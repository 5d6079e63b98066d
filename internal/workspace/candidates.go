package workspace

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/profile"
)

// outputsThenInputs yields the candidates for a profile that names a BOLT output
// but has its input's offsets, so that the input alone will do.
func (a *attempt) outputsThenInputs(path string, output profile.Module) iter.Seq[indexer.Info] {
	return func(yield func(indexer.Info) bool) {
		input := profile.Module{BuildID: discover.InputBuildID(output.BuildID)}
		for _, module := range []profile.Module{output, input} {
			for info := range a.finder.Module(module, path, a.given) {
				if !yield(info) {
					return
				}
			}
		}
	}
}

// unnamedCandidates yields the binaries that a profile which names none may be about, likeliest first.
func (a *attempt) unnamedCandidates(path string, part *attribute.Part) iter.Seq[indexer.Info] {
	return func(yield func(indexer.Info) bool) {
		candidates := slices.Clone(a.given)
		if !slices.ContainsFunc(candidates, func(info indexer.Info) bool { return info.HasCode }) {
			a.progress(0, 0, "Looking for the binary of %s", filepath.Base(path))
			candidates = append(a.found(path), candidates...)
		}
		candidates = withoutDebugFiles(candidates)
		// The binary of the profile before this one comes first, and so wins a tie, but not against this one's neighbour.
		isNeighbour := func(info indexer.Info) bool { return filepath.Dir(info.Path) == filepath.Dir(path) }
		alone := !slices.ContainsFunc(candidates, isNeighbour)
		rank := func(info indexer.Info) int {
			if b := a.opened[info.Path]; b != nil && b.used && (alone || isNeighbour(info)) {
				return 0
			} else if info.Bolted == part.Translated() {
				return 1
			}
			return 2
		}
		slices.SortStableFunc(candidates, func(x, y indexer.Info) int { return cmp.Compare(rank(x), rank(y)) })
		for _, info := range candidates {
			if !yield(info) {
				return
			}
		}
	}
}

// withoutDebugFiles drops the debug files, which fit any profile for lack of
// code to check it against, unless there is nothing else.
func withoutDebugFiles(candidates []indexer.Info) []indexer.Info {
	if !slices.ContainsFunc(candidates, func(info indexer.Info) bool { return info.HasCode }) {
		return candidates
	}
	return slices.DeleteFunc(candidates, func(info indexer.Info) bool { return !info.HasCode })
}

// found returns the binaries in the workspace that may have been profiled. If
// the user named only debug files, they are those files' binaries.
func (a *attempt) found(near string) []indexer.Info {
	return slices.DeleteFunc(slices.Clone(a.finder.Binaries(near)), func(info indexer.Info) bool {
		described := func(debug indexer.Info) bool {
			return info.BuildID != "" && (debug.BuildID == info.BuildID || debug.BuildID == discover.InputBuildID(info.BuildID)) ||
				info.DebugLink == filepath.Base(debug.Path)
		}
		return !info.HasCode || info.Instrumented || len(a.given) > 0 && !slices.ContainsFunc(a.given, described)
	})
}
