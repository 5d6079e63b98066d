package perfdata

import (
	"math"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/addr"
)

// programs has, by process, the mappings of the program that it runs: the first file that it mapped.
//
// To use huge pages, some programs copy their code to other memory and put that at the same addresses.
// A library gets no such treatment here. perf does not record that it was unloaded, and a JIT compiler may reuse its place.
type programs map[uint32][]*Mapping

func (p programs) apply(c Change) {
	const maxMappings = 16 // a program has one or two, but each mprotect reports a part again
	own, m := p[c.PID], c.Mapping
	switch {
	case c.PID == math.MaxUint32: // no one process
	case c.Kind == Exec:
		delete(p, c.PID)
	case c.Kind == Fork:
		p[c.PID] = slices.Clip(p[c.Parent])
	case len(own) == 0 && !m.isAnonymous(), len(own) > 0 && strings.TrimSuffix(m.Path, " (deleted)") == strings.TrimSuffix(own[0].Path, " (deleted)"):
		if len(own) < maxMappings {
			p[c.PID] = append(own, m)
		}
	case m.isAnonymous() || m.isScratchFile():
		m.copyOf = own
	}
}

func (m *Mapping) isAnonymous() bool {
	return strings.HasPrefix(m.Path, "//anon") || strings.HasPrefix(m.Path, "/anon_hugepage") || strings.HasPrefix(m.Path, "[")
}

// isScratchFile reports whether m is of a file that only provides memory: a memfd that is
// no binary, or an unlinked file in hugetlbfs, which goes by the usual names of its mount points.
func (m *Mapping) isScratchFile() bool {
	return m.BuildID == "" && strings.HasSuffix(m.Path, " (deleted)") && (strings.HasPrefix(m.Path, "/memfd:") || strings.Contains(m.Path, "/huge"))
}

// original returns the program's mapping that m has replaced at an address, or else m.
func (m *Mapping) original(a addr.Runtime) *Mapping {
	for _, original := range m.copyOf {
		if original.Start <= a && a < original.end() {
			return original
		}
	}
	return m
}
