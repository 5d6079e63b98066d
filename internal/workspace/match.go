package workspace

import (
	"cmp"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/profile"
)

// A match is the binary chosen for one part of a profile.
type match struct {
	binding  *attribute.Binding // nil if there is none
	flaw     *problem.Problem
	verified bool
	other    *indexer.Info // a binary of the right name and another build ID
}

// compare orders matches: by fit, then by how much they can say.
func (m match) compare(other match) int {
	if m.binding == nil || other.binding == nil {
		return order.Bools(m.binding != nil, other.binding != nil)
	}
	return cmp.Or(
		order.Bools(!m.binding.Fit.WrongBuild, !other.binding.Fit.WrongBuild),
		order.Bools(m.verified, other.verified),
		cmp.Compare(m.binding.Fit.Score(), other.binding.Fit.Score()),
		order.Bools(m.flaw == nil, other.flaw == nil),
	)
}

func (m match) fitsWholly() bool { return m.binding != nil && m.binding.Fit.Score() == 1 }

func (m match) isSound() bool {
	return m.binding != nil && !m.binding.Fit.WrongBuild && m.binding.Fit.Withheld < noise
}

// lacksSymbols reports whether the part cannot be laid on the binary because the names that it uses were stripped.
func (m match) lacksSymbols(part *attribute.Part) bool {
	return m.binding != nil && m.binding.Fit.WrongBuild && part.BoltNames() && !m.binding.Build.Input.Info().HasSymtab
}

// isMismatch reports whether most of the part does not fit the binary.
func (m match) isMismatch() bool {
	return m.binding != nil && (m.binding.Fit.WrongBuild || m.binding.Fit.Withheld >= 0.5)
}

// isUnexplained reports whether there is no binary, and no known reason for that.
func (m match) isUnexplained() bool { return m.binding == nil && m.flaw == nil && m.other == nil }

func (m match) holds(b *binary) bool {
	return m.binding != nil && (m.binding.Build.Input == b.Binary || m.binding.Build.Output == b.Binary)
}

// match finds the binary that a part of the profile at path is about.
func (a *attempt) match(path string, part *attribute.Part) (match, error) {
	var best match
	candidates := a.finder.Module(part.Module, path, a.given)
	named := part.Module != (profile.Module{})
	if !named {
		candidates = a.unnamedCandidates(path, part)
	} else if part.Translated() {
		candidates = a.outputsThenInputs(path, part.Module)
	}
	for info := range candidates {
		if err := a.ctx.Err(); err != nil {
			return match{}, err
		}
		if a.strangers[info.Path] && best.isSound() { // or hundreds of profiles would each try hundreds of programs
			continue
		}
		var next match
		if err := guarded(info.Path, func() error { next = a.try(part, info); return nil }); err != nil {
			next.flaw = new(problem.From(err))
		} else if !named && next.binding != nil && next.binding.Fit.Unrelated() {
			a.strangers[info.Path] = true
		}
		if next.compare(best) > 0 {
			next.other, best = best.other, next
		} else if best.binding == nil && best.flaw == nil {
			best.flaw = next.flaw
		}
		best.other = cmp.Or(best.other, next.other)
		a.closeExcept(func(b *binary) bool { return b.used || best.holds(b) })
		// A stripped copy may stand before the binary with the debug info; a system library has no such twin.
		if best.fitsWholly() && (best.flaw == nil || named && !a.isOurs(info.Path)) {
			break
		}
	}
	if !named && best.binding != nil && best.binding.Fit.WrongBuild && len(a.given) == 0 && best.binding.Fit.Unrelated() {
		unrelated := best
		best = (match{})
		if unrelated.lacksSymbols(part) {
			best.flaw = new(stripped(path, unrelated.binding.Build.Input.Info().Path))
		}
	}
	return a.blameBroken(best, path, part), nil
}

// blameBroken explains a poor match by a binary that the search had to pass over, if there is one.
func (a *attempt) blameBroken(m match, path string, part *attribute.Part) match {
	unfit := m.isUnexplained() || m.isMismatch()
	lacksInput := m.flaw != nil && m.flaw.Code == codeBoltInputMissing
	module := part.Module
	if lacksInput {
		module = profile.Module{}
	} else if !unfit || part.Weight == 0 || module.Path == "" && len(a.given) > 0 {
		return m
	}
	broken, ok := a.finder.Broken(module, path)
	if !ok {
		return m
	}
	a.note(broken)
	if _, err := indexer.Identify(broken); err != nil && m.binding == nil {
		m.flaw = new(unreadableBinary(broken, err))
	} else if err != nil {
		a.warn(unreadableBinary(broken, err))
	}
	return m
}

// try binds a part to one candidate.
func (a *attempt) try(part *attribute.Part, info indexer.Info) match {
	if err := a.faults[info.Path]; err != nil {
		return match{flaw: new(problem.From(err))}
	}
	wanted := part.Module.BuildID
	verified := wanted != "" && info.BuildID != "" && (discover.SameBuildID(wanted, info.BuildID) ||
		part.Translated() && discover.SameBuildID(discover.InputBuildID(wanted), info.BuildID))
	if wanted != "" && info.BuildID != "" && !verified {
		a.note(info.Path)
		return match{other: &info}
	}
	build, err := a.openBuild(info)
	if err != nil {
		return match{flaw: new(problem.From(err))}
	}
	if len(a.given) == 0 && !info.Bolted && part.IsUnrelatedTo(build.Input) {
		a.strangers[info.Path] = true
		return match{}
	}
	if part.HasContexts() {
		return a.tryContexts(part, build)
	}
	if part.BoltNames() && info.Bolted {
		if build.Output == nil {
			return a.tryInputs(part, info)
		} else if !part.Translated() {
			build.Build = attribute.NewBuild(build.Input)
		}
	}
	if !info.HasCode && part.CountsExecutions() {
		build.flaw = &problem.Problem{
			Code: codeBinaryMissing, Path: info.Path, Cure: "Put its binary beside it, or name that too.",
			Message: info.Path + " is a debug file, and the profile's branches cannot be followed without the code",
		}
	}
	if part.MentionsProbes() {
		if build.Probes, err = a.of(build.Input).file.Probes(a.ctx); err != nil {
			build.flaw = cmp.Or(build.flaw, new(unreadableBinary(build.Input.Info().Path, err)))
		}
	}
	// All of BOLT's outputs for one input have the same ID.
	return match{binding: attribute.Bind(part, build.Build, verified && !info.Bolted), flaw: build.flaw, verified: verified}
}

// tryInputs binds a part to the input of a BOLT output that has no translation, such as an instrumented copy.
func (a *attempt) tryInputs(part *attribute.Part, output indexer.Info) match {
	for input := range a.finder.BoltInputs(output, a.given) {
		if m := a.try(part, input); m.binding != nil && !m.binding.Fit.WrongBuild {
			return m
		}
	}
	return match{flaw: &problem.Problem{
		Code: codeBoltInputMissing, Path: output.Path, Cure: cureBoltInput,
		Message: output.Path + " was written by BOLT, and its input, which the profile is about, was not found",
	}}
}
