package stacks

import (
	"fmt"
	"io"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/callchain"
	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/objfile/vdso"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/profile"
)

// A Search says where to look for binaries.
type Search struct {
	Finder *discover.Finder
	Stamps *regular.Stamps       // is told of each file that is read
	Given  func() []indexer.Info // the binaries that the user named
	Near   string                // the profile

	// Refutes reports whether the file at path is known to have replaced the one that ran. Only the whole profile tells.
	Refutes func(p *profile.Profile, m profile.Module, path string) bool

	ByAddress bool // see profile.Options
}

// files are the binaries that are open for one profile.
type files struct {
	Search
	byModule map[profile.Module]*binary // nil for one that was not found
	rejected []string                   // the paths of those that proved to be other builds
	opened   []io.Closer
	profile  *profile.Profile // once it has been read
}

type binary struct {
	info      indexer.Info
	rules     *unwind.Module
	vouched   bool // its build ID is the recorded one, and no other build has that ID
	debugFile string
}

func (f *files) close() {
	for _, file := range f.opened {
		_ = file.Close() // it was only read
	}
}

func (f *files) open(path string) objfile.File {
	f.Stamps.Note(path)
	file, err := formats.Map(path)
	if err != nil {
		return nil // the join reports it
	}
	f.opened = append(f.opened, file)
	return file
}

// rulesOf returns the rules of a module, or nil if its binary is not at hand.
func (f *files) rulesOf(m profile.ModuleInfo) *unwind.Module {
	if b := f.binaryOf(m); b != nil {
		return b.rules
	}
	if m.Path == "" || m.Path == vdso.Path { // both keep frame pointers
		return new(unwind.Module)
	}
	return nil
}

func (f *files) binaryOf(m profile.ModuleInfo) *binary {
	b, ok := f.byModule[m.Module]
	switch {
	case ok, m.Path == "":
	case m.Path == vdso.Path:
		b = f.findVDSO(m.BuildID)
	default:
		b = f.find(m)
	}
	f.byModule[m.Module] = b
	return b
}

func (f *files) find(m profile.ModuleInfo) *binary {
	for info := range f.Finder.Module(m.Module, f.Near, f.Given()) {
		if info.MachO { // samply has unwound its stacks, by compact tables that hotlens does not read
			return nil
		}
		if slices.Contains(f.rejected, info.Path) || !provenance.MayBeRecorded(m, info) || f.profile != nil && f.Refutes(f.profile, m.Module, info.Path) {
			continue
		}
		file := f.open(info.Path)
		if file == nil {
			continue
		}
		b := &binary{info: info, vouched: m.BuildID != "" && !info.Bolted} // all of BOLT's outputs for one input share an ID
		b.rules = unwind.NewModule(file, func() objfile.File {
			if info.HasDWARF {
				return nil
			}
			if b.debugFile, _ = f.Finder.DebugFile(info, f.Given()); b.debugFile == "" {
				return nil
			}
			return f.open(b.debugFile)
		})
		return b
	}
	return nil
}

// findVDSO returns the vDSO with a build ID: this machine's own, or the copy that perf record keeps.
func (f *files) findVDSO(buildID string) *binary {
	found := func(file objfile.File) *binary {
		if file == nil || !discover.SameBuildID(buildID, file.Header().BuildID) {
			return nil
		}
		return &binary{info: indexer.Info{Path: vdso.Path, BuildID: buildID}, rules: unwind.NewModule(file, nil), vouched: true}
	}
	if own, err := vdso.Own(); err == nil && found(own) != nil {
		return found(own)
	}
	for _, path := range discover.VDSOCopies(buildID) {
		if b := found(f.open(path)); b != nil {
			return b
		}
	}
	return nil
}

// reject makes a module use its next candidate if the present one is refuted, or misleads and has no build ID to vouch for it.
func (f *files) reject(m profile.Module, misleads bool) bool {
	b := f.byModule[m]
	if b == nil || (b.vouched || !misleads) && !f.Refutes(f.profile, m, b.info.Path) {
		return false
	}
	f.rejected = append(f.rejected, b.info.Path)
	delete(f.byModule, m)
	return true
}

// openCode returns the instructions and rules of a module, or nil.
func (f *files) openCode(m profile.ModuleInfo) *callchain.Binary {
	b := f.binaryOf(m)
	if b == nil {
		return nil
	}
	var options indexer.Options
	if !b.info.HasSymtab {
		b.debugFile, _ = f.Finder.DebugFile(b.info, f.Given())
		options.DebugFile = b.debugFile
	}
	code, err := indexer.Open(b.info.Path, options)
	if err != nil {
		return nil // the join reports it
	}
	f.opened = append(f.opened, code)
	return callchain.NewBinary(code, b.rules)
}

// names returns a name for each binary and debug file in use, which changes if another build takes its place.
func (f *files) names() (names []string) {
	for m, b := range f.byModule {
		if b == nil {
			continue
		}
		name := fmt.Sprint(m.Path, " ", b.info.BuildID, b.info.Segments)
		if names = append(names, name); b.debugFile != "" {
			names = append(names, name+" debug")
		}
	}
	return names
}
