package profile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/addr"
)

// mappedPlace returns the place at an offset in what a process had mapped, which need not be a file.
func mappedPlace(m Module, offset uint64) Place {
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(m.Path, prefix) })
	}
	switch {
	case hasPrefix("[kernel", "[guest.kernel", "[vdso", "[vsyscall]"):
		return Place{Kind: Kernel}
	case hasPrefix("/memfd:") && m.BuildID != "": // a binary that was loaded from memory
	case hasPrefix("//anon", "[anon", "/anon_hugepage", "/dev/zero", "/memfd:", "/SYSV", "[heap]", "[stack", "[JIT]"),
		hasPrefix("/tmp/perf-") && strings.HasSuffix(m.Path, ".map"):
		return Place{Kind: JIT}
	case hasPrefix("["), m == Module{}:
		return Place{}
	}
	m.Path = strings.TrimSuffix(m.Path, " (deleted)")
	return Place{Kind: FileOffset, Module: m, Offset: offset}
}

// mapped notes a mapping, which matters if a place turns out to be in its module.
func (b *builder) mapped(m Module, mapping Mapping) {
	if p := mappedPlace(m, 0); p.Kind == FileOffset {
		b.mappings[p.Module] = append(b.mappings[p.Module], mapping)
	}
}

// modules lists the modules of the places, in the order of their first mention.
func (b *builder) modules() (modules []ModuleInfo) {
	listed := map[Module]bool{{}: true}
	for _, scope := range b.scopes {
		if m := scope.Module; !listed[m] {
			listed[m] = true
			modules = append(modules, b.moduleInfo(m))
		}
	}
	return modules
}

func (b *builder) moduleInfo(m Module) ModuleInfo {
	mappings := slices.SortedFunc(slices.Values(b.mappings[m]), func(x, y Mapping) int {
		return cmp.Or(cmp.Compare(x.Offset, y.Offset), cmp.Compare(x.Size, y.Size))
	})
	return ModuleInfo{m, slices.Compact(mappings), b.files[m]}
}

// unmappedPlace is for an address whose mapping is not known. Only a program
// linked for a fixed address runs this low, and there it is the ELF address.
func unmappedPlace(m Module, a addr.Runtime) Place {
	if a == 0 || a > math.MaxUint32 {
		return Place{}
	}
	return Place{Kind: Address, Module: m, Offset: uint64(a)}
}
