package binaries

import (
	"cmp"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/profile"
)

// Noise is the share of a sampled profile that may fail to fit the right binary,
// since processors report a few samples and branches at slightly wrong addresses.
const Noise = 0.01

// mostOfIt is the share of a part that must be withheld for its binary to count as another build.
const mostOfIt = 0.5

// A Match is the binary chosen for one part of a profile.
type Match struct {
	Binding  *attribute.Binding // nil if there is none
	Cause    *problem.Problem   // why it gives no lines, or doubtful ones
	Verified bool
	Evidence provenance.Evidence
	Other    *indexer.Info // a binary of the right name and another build ID
}

// compare orders matches: by fit, then by how much they can say.
func (m Match) compare(other Match) int {
	if m.Binding == nil || other.Binding == nil {
		return order.Bools(m.Binding != nil, other.Binding != nil)
	}
	return cmp.Or(
		order.Bools(!m.Binding.Fit.WrongBuild, !other.Binding.Fit.WrongBuild),
		order.Bools(m.Verified, other.Verified),
		cmp.Compare(m.Binding.Fit.Score(), other.Binding.Fit.Score()),
		order.Bools(m.Cause == nil, other.Cause == nil),
	)
}

func (m Match) fitsWholly() bool { return m.Binding != nil && m.Binding.Fit.Score() == 1 }

// IsSound reports whether the part fits the binary, noise aside.
func (m Match) IsSound() bool {
	return m.Binding != nil && !m.Binding.Fit.WrongBuild && m.Binding.Fit.Withheld < Noise
}

// LacksSymbols reports whether the part cannot be bound to the binary because the names that it uses were stripped.
func (m Match) LacksSymbols(part *attribute.Part) bool {
	return m.Binding != nil && m.Binding.Fit.WrongBuild && part.BoltNames() && !m.Binding.Build.Input.Info().HasSymtab
}

// IsMismatch reports whether most of the part does not fit the binary.
func (m Match) IsMismatch() bool {
	return m.Binding != nil && (m.Binding.Fit.WrongBuild || m.Binding.Fit.Withheld >= mostOfIt)
}

// isUnexplained reports whether there is no binary, and no known reason for that.
func (m Match) isUnexplained() bool { return m.Binding == nil && m.Cause == nil && m.Other == nil }

func (m Match) holds(b *Binary) bool {
	return m.Binding != nil && (m.Binding.Build.Input == b.Binary || m.Binding.Build.Output == b.Binary)
}

// A Matcher chooses among the binaries of a Set and those that it can find.
type Matcher struct {
	*Set
	unrelated map[string]bool  // by path, those that have nothing to do with one of the profiles
	excluded  map[string]error // by path, those that must not be chosen, and why
}

// NewMatcher returns a Matcher that chooses none of the excluded paths.
func NewMatcher(s *Set, excluded map[string]error) *Matcher {
	return &Matcher{Set: s, unrelated: map[string]bool{}, excluded: excluded}
}

// search tries the binaries that have the name or the build ID of a part's module, and returns the best.
func (r *Matcher) search(recording provenance.Recording, part *attribute.Part) (Match, error) {
	var best Match
	path := recording.Path
	candidates := r.Finder.Module(part.Module, path, r.Given)
	named := part.Module != (profile.Module{})
	if !named {
		candidates = r.unnamedCandidates(path, part)
	} else if part.Translated() {
		candidates = r.outputsThenInputs(path, part.Module)
	}
	for info := range candidates {
		if err := r.ctx.Err(); err != nil {
			return Match{}, err
		}
		if r.unrelated[info.Path] && best.IsSound() { // or hundreds of profiles would each try hundreds of programs
			continue
		}
		var next Match
		info = info.Select(part.Module.BuildID)
		id := buildID{part.Module.BuildID, recording.Displaced(part.Module, info.Path)}
		if err := problem.Guard(info.Path, func() error { next = r.try(part, info, id); return nil }); err != nil {
			next.Cause = new(problem.From(err))
		} else if !named && next.Binding != nil && next.Binding.Fit.Unrelated() {
			r.unrelated[info.Path] = true
		}
		if next.compare(best) > 0 {
			next.Other, best = best.Other, next
		} else if best.Binding == nil && best.Cause == nil {
			best.Cause = next.Cause
		}
		best.Other = cmp.Or(best.Other, next.Other)
		r.closeExcept(func(b *Binary) bool { return b.Pinned || best.holds(b) })
		// A stripped copy may stand before the binary with the debug info; a system library has no such twin.
		if best.fitsWholly() && (best.Cause == nil || named && !r.IsOurs(info.Path)) {
			break
		}
	}
	if !named && best.Binding != nil && best.Binding.Fit.WrongBuild && len(r.Given) == 0 && best.Binding.Fit.Unrelated() {
		unrelated := best
		best = (Match{})
		if unrelated.LacksSymbols(part) {
			best.Cause = new(Stripped(path, unrelated.Binding.Build.Input.Info().Path))
		}
	}
	return r.blameBroken(best, path, part), nil
}

// blameBroken explains a poor match by a binary that the search had to pass over, if there is one.
func (r *Matcher) blameBroken(m Match, path string, part *attribute.Part) Match {
	unfit := m.isUnexplained() || m.IsMismatch()
	lacksInput := m.Cause != nil && m.Cause.Code == CodeBoltInputMissing
	module := part.Module
	if lacksInput {
		module = profile.Module{}
	} else if !unfit || part.Weight == 0 || module.Path == "" && len(r.Given) > 0 {
		return m
	}
	broken, ok := r.Finder.Broken(module, path)
	if !ok {
		return m
	}
	r.Stamps.Note(broken)
	if _, err := indexer.Identify(broken); err != nil && m.Binding == nil {
		m.Cause = new(Unreadable(broken, err))
	} else if err != nil {
		r.warnings.Add(Unreadable(broken, err))
	}
	return m
}

// try binds a part to one candidate.
func (r *Matcher) try(part *attribute.Part, info indexer.Info, id buildID) Match {
	if err := r.excluded[info.Path]; err != nil {
		return Match{Cause: new(problem.From(err))}
	}
	wanted := id.wanted
	verified := wanted != "" && info.BuildID != "" && (discover.SameBuildID(wanted, info.BuildID) ||
		part.Translated() && discover.IsInputBuildID(info.BuildID, wanted))
	if wanted != "" && info.BuildID != "" && !verified {
		r.Stamps.Note(info.Path)
		return Match{Other: &info}
	}
	build, err := r.OpenBuild(info)
	if err != nil {
		return Match{Cause: new(problem.From(err))}
	}
	if len(r.Given) == 0 && !info.Bolted && part.IsUnrelatedTo(build.Input) {
		r.unrelated[info.Path] = true
		return Match{}
	}
	if part.HasContexts() {
		return r.tryContexts(part, build)
	}
	if part.BoltNames() && info.Bolted {
		if build.Output == nil {
			return r.tryInputs(part, info)
		} else if !part.Translated() {
			build.Build = attribute.NewBuild(build.Input)
		}
	}
	if !info.HasCode && part.CountsExecutions() {
		build.Cause = &problem.Problem{
			Code: CodeMissing, Path: info.Path, Cure: "Put its binary beside it, or name that too.",
			Message: info.Path + " is a debug file, and the profile's branches cannot be followed without the code",
		}
	}
	if part.MentionsProbes() {
		if build.Probes, err = r.Of(build.Input).File.Probes(r.ctx); err != nil {
			build.Cause = cmp.Or(build.Cause, new(Unreadable(build.Input.Info().Path, err)))
		}
	}
	// All of BOLT's outputs for one input have the same ID.
	return Match{Binding: attribute.Bind(part, build.Build, verified && !info.Bolted && !id.doubtful), Cause: build.Cause, Verified: verified}
}

// tryInputs binds a part to the input of a BOLT output that has no translation, such as an instrumented copy.
func (r *Matcher) tryInputs(part *attribute.Part, output indexer.Info) Match {
	for input := range r.Finder.BoltInputs(output, r.Given) {
		if m := r.try(part, input, buildID{wanted: part.Module.BuildID}); m.Binding != nil && !m.Binding.Fit.WrongBuild {
			return m
		}
	}
	return Match{Cause: &problem.Problem{
		Code: CodeBoltInputMissing, Path: output.Path, Cure: cureBoltInput,
		Message: output.Path + " was written by BOLT, and its input, which the profile is about, was not found",
	}}
}
