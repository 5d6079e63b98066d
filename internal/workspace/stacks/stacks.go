// Package stacks reads a profile with the help of the binaries that it names. It unwinds the
// stacks that perf saved as raw memory, and repairs those that it took from frame pointers.
package stacks

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/hotlens/hotlens/internal/attribute/callchain"
	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/profile"
)

const (
	// maxMisled is the share of its stacks that a binary's CFI may lead into garbage, if no build ID says that it is
	// the recorded build. The right build does so only where hand-written CFI is wrong for an instruction or two.
	maxMisled = 0.005
	// minStopped is the share of the samples that must stop at a missing binary for that to be worth a warning.
	minStopped = 0.01
)

// Read reads a profile of any format. It also returns a name for each binary that its stacks were worked out with.
func Read(ctx context.Context, content *io.SectionReader, search Search) (p *profile.Profile, used []string, err error) {
	files := &files{Search: search, byModule: map[profile.Module]*binary{}}
	defer files.close()
	programs := &goPrograms{files, map[profile.Module]*goProgram{}}
	for again := true; again; {
		u := &unwinder{files: files, modules: map[*profile.ModuleInfo]*module{}}
		options := profile.Options{Unwind: u.unwind, LocateGo: programs.locate, ByAddress: search.ByAddress}
		if p, err = profile.ReadWith(ctx, content, content.Size(), options); err != nil {
			return nil, nil, err
		}
		files.profile = p
		again = u.rejectOtherBuilds()
		p.Warnings = append(p.Warnings, u.warnings()...)
	}
	err = objfile.Guard(func() error {
		callchain.Repair(p, files.openCode)
		return nil
	})
	return p, files.names(), err
}

// An unwinder serves one pass over a recording.
type unwinder struct {
	files   *files
	modules map[*profile.ModuleInfo]*module
	samples int

	// Of the current sample.
	capture   *profile.Capture
	last      *module // the one in which unwinding stopped
	registers unwind.Registers
	memory    unwind.StackCopy
}

// A module counts how unwinding has gone in one binary.
type module struct {
	*profile.ModuleInfo
	rules                   *unwind.Module // nil if the binary is not at hand
	stacks, misled, stopped int
	lastSample              int
}

func (u *unwinder) unwind(frames []uint64, c *profile.Capture) ([]uint64, profile.StackEnd) {
	architecture, ok := architectureOf(c)
	if !ok {
		return frames, profile.EndIncomplete
	}
	u.registers = unwind.FromPerf(architecture, c.RegisterMask, c.Registers)
	u.samples++
	u.capture, u.last, u.memory = c, nil, unwind.StackCopy{Start: u.registers.SP(), Data: c.Stack}
	end := unwind.NoRule
	// A binary that is overwritten meanwhile ends the stack. The load then sees that it has changed, and starts again.
	_ = objfile.Guard(func() error {
		frames, end = unwind.Stack(frames, &u.registers, &u.memory, u.find)
		return nil
	})
	switch {
	case end == unwind.Complete:
		return frames, profile.EndComplete
	case end == unwind.Misled && u.last != nil:
		u.last.misled++
	case end == unwind.NoBinary && u.last != nil:
		u.last.stopped++
	}
	return frames, profile.EndIncomplete
}

func architectureOf(c *profile.Capture) (objfile.Architecture, bool) {
	const arm64PC = 1 << 32 // an unfinished file names no machine, but perf asks only AArch64 for this register
	switch {
	case c.Machine == "aarch64", c.Machine == "arm64", c.Machine == "" && c.RegisterMask&arm64PC != 0:
		return objfile.ARM64, true
	case c.Machine == "x86_64", c.Machine == "":
		return objfile.AMD64, true
	}
	return "", false
}

func (u *unwinder) find(address uint64) (*unwind.Module, uint64, bool) {
	info, offset := u.capture.Find(address)
	if info == nil {
		return nil, 0, false
	}
	m := u.modules[info]
	if m == nil {
		m = &module{ModuleInfo: info, rules: u.files.rulesOf(*info)}
		u.modules[info] = m
	}
	if m.lastSample != u.samples {
		m.lastSample = u.samples
		m.stacks++
	}
	u.last = m
	return m.rules, offset, true
}

// rejectOtherBuilds sets aside the binaries that turned out to be of another build, and reports whether there were any.
func (u *unwinder) rejectOtherBuilds() (rejected bool) {
	for _, m := range u.modules {
		rejected = u.files.reject(m.Module, float64(m.misled) > maxMisled*float64(m.stacks)) || rejected
	}
	return rejected
}

func (u *unwinder) warnings() (warnings []profile.Warning) {
	for _, m := range u.modules {
		if share := float64(m.stopped) / float64(u.samples); share >= minStopped {
			warnings = append(warnings, profile.Warning{
				Code:    "stacks-binary-missing",
				Message: fmt.Sprintf("%.0f%% of its stacks cannot be followed past %s, since the build that was recorded is not at hand", 100*share, m.Path),
				Cure:    "Name that build among the binaries, or record again.",
			})
		}
	}
	slices.SortFunc(warnings, func(a, b profile.Warning) int { return cmp.Compare(a.Message, b.Message) })
	return warnings
}
