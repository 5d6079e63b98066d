package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

// warningsFor returns the warnings that bear on what a snapshot shows, with relative paths in their messages.
// Own cost needs no lines of libraries, so their sources and the system's debug info are then left to the doctor.
func warningsFor(s *workspace.Snapshot) (warnings []problem.Problem) {
	for _, w := range s.Warnings {
		if s.Heat == nil || s.Heat.Cost != heat.Own || !isAboutLibraryLines(s, w) {
			warnings = append(warnings, relative(s.Root, w))
		}
	}
	return warnings
}

func isAboutLibraryLines(s *workspace.Snapshot, w problem.Problem) bool {
	if f := s.Heat.Files[w.Path]; f != nil {
		return f.Found && !f.IsOwn // a missing file may be the user's, built elsewhere
	}
	return w.Code == binaries.CodeNoDebugInfo && slices.ContainsFunc(s.Modules, func(m workspace.Module) bool { return m.System && m.Path == w.Path })
}

// relative shortens the paths below root in a problem's message. Its cure keeps them, since it may be copied into a setting.
func relative(root string, p problem.Problem) problem.Problem {
	below := root + string(filepath.Separator)
	p.Message = strings.TrimPrefix(p.Message, below)
	for _, before := range []string{" ", "("} {
		p.Message = strings.ReplaceAll(p.Message, before+below, before)
	}
	return p
}

// warningsAbout leaves out the warnings about other sources, and about binaries that have none of f's code.
func warningsAbout(s *workspace.Snapshot, f *heat.File) []problem.Problem {
	others := map[string]bool{}
	for path := range s.Heat.Files {
		others[path] = path != f.Path
	}
	// A file with no functions may lack them because of any binary.
	if functions := slices.Concat(f.Functions, f.Inlined); len(functions) > 0 {
		for _, m := range s.Modules {
			holds := slices.ContainsFunc(functions, func(f *heat.Function) bool { return f.Module == m.Path || f.Module == m.Input })
			others[m.Path] = !holds && m.Status != workspace.Mismatched
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Warnings), func(w problem.Problem) bool { return w.Path != "" && others[w.Path] })
}
