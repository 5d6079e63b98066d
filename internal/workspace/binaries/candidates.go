package binaries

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
func (r *Matcher) outputsThenInputs(path string, output profile.Module) iter.Seq[indexer.Info] {
	return func(yield func(indexer.Info) bool) {
		modules := []profile.Module{output}
		for _, id := range discover.InputBuildIDs(output.BuildID) {
			modules = append(modules, profile.Module{BuildID: id})
		}
		if output.BuildID == "" {
			modules = append(modules, profile.Module{})
		}
		for _, module := range modules {
			for info := range r.Finder.Module(module, path, r.Given) {
				if !yield(info) {
					return
				}
			}
		}
	}
}

// unnamedCandidates yields the binaries that a profile which names none may be about, likeliest first.
func (r *Matcher) unnamedCandidates(path string, part *attribute.Part) iter.Seq[indexer.Info] {
	return func(yield func(indexer.Info) bool) {
		candidates := slices.Clone(r.Given)
		if !slices.ContainsFunc(candidates, func(info indexer.Info) bool { return info.HasCode }) {
			r.Progress(0, 0, "Looking for the binary of %s", filepath.Base(path))
			candidates = append(r.found(path), candidates...)
		}
		candidates = withoutDebugFiles(candidates)
		// The first candidate wins a tie. That is the previous profile's binary, unless another one lies beside this profile.
		isNeighbour := func(info indexer.Info) bool { return filepath.Dir(info.Path) == filepath.Dir(path) }
		alone := !slices.ContainsFunc(candidates, isNeighbour)
		rank := func(info indexer.Info) int {
			if b := r.opened[info.Path]; b != nil && b.Pinned && (alone || isNeighbour(info)) {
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
func (r *Matcher) found(near string) []indexer.Info {
	return slices.DeleteFunc(slices.Clone(r.Finder.Binaries(near)), func(info indexer.Info) bool {
		described := func(debug indexer.Info) bool {
			return info.BuildID != "" && (debug.BuildID == info.BuildID || discover.IsInputBuildID(debug.BuildID, info.BuildID)) ||
				info.DebugLink == filepath.Base(debug.Path)
		}
		return !info.HasCode || info.Instrumented || len(r.Given) > 0 && !slices.ContainsFunc(r.Given, described)
	})
}
