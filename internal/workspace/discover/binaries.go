package discover

import (
	"cmp"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/profile"
)

// A binary is an ELF or Mach-O file that was found in a folder.
type binary struct {
	sniffed
	info *indexer.Info
}

// Binaries returns the executables, libraries and debug files in the tree and in
// the folder of the file near: the nearest to that file first, then the newest.
func (f *Finder) Binaries(near string) []indexer.Info {
	dir := f.folderOf(near)
	found := slices.Concat(f.identifyAll(f.binaries()), f.binariesIn(dir))
	return slices.Collect(search(func(indexer.Info) bool { return true }, listed(nearestFirst(found, dir))))
}

// folderOf returns the folder of near, or the root if near is a URL or "".
func (f *Finder) folderOf(near string) string {
	if filepath.IsAbs(near) {
		return filepath.Dir(near)
	}
	return f.root
}

func nearestFirst(found []binary, dir string) []indexer.Info {
	steps := map[string]int{}
	for _, b := range found {
		steps[b.path] = distance(dir, filepath.Dir(b.path))
	}
	infos := make([]indexer.Info, 0, len(found))
	for _, b := range slices.SortedFunc(slices.Values(found), func(a, b binary) int {
		return cmp.Or(steps[a.path]-steps[b.path], cmp.Compare(b.stamp.Modified, a.stamp.Modified),
			order.TrueFirst(!a.linked, !b.linked), strings.Compare(a.path, b.path))
	}) {
		infos = append(infos, *b.info)
	}
	return infos
}

// isSystemFolder reports whether a folder is one of those that hold thousands of binaries, and never the user's builds.
func isSystemFolder(dir string) bool {
	return isBelowAny(dir, "/usr/lib", "/usr/lib64", "/usr/bin", "/usr/sbin", "/lib", "/lib64", "/bin", "/sbin")
}

func (f *Finder) binariesIn(dir string) []binary {
	return f.beside.get(dir, func(dir string) []binary {
		if isSystemFolder(dir) {
			return nil
		}
		d := &folder{path: dir, real: dir}
		f.list(d)
		return f.identifyAll(f.sniffFolders([]*folder{d}, false).binaries)
	})
}

func (f *Finder) identifyAll(files []sniffed) []binary {
	all := parallel.Map(files, func(s sniffed) binary { return binary{s, f.identify(s.path)} })
	return slices.DeleteFunc(all, func(b binary) bool { return b.info == nil })
}

// identify returns nil unless path is a readable binary.
func (f *Finder) identify(path string) *indexer.Info {
	return f.infos.get(path, func(path string) *indexer.Info {
		if f.ctx.Err() != nil {
			return nil
		}
		info, err := indexer.Identify(path)
		if err != nil {
			return nil
		}
		return &info
	})
}

// A searchStep returns the binaries in one place. It costs nothing until a search gets to it.
type searchStep func() []indexer.Info

// search yields each file that suits once, from one step after another.
func search(suits func(indexer.Info) bool, steps ...searchStep) iter.Seq[indexer.Info] {
	return func(yield func(indexer.Info) bool) {
		seen := fileSet{}
		for _, step := range steps {
			for _, info := range step() {
				if suits(info) && seen.add(info.Path) && !yield(info) {
					return
				}
			}
		}
	}
}

func listed(infos []indexer.Info) searchStep {
	return func() []indexer.Info { return slices.Clone(infos) }
}

func (f *Finder) at(paths ...string) searchStep {
	return func() (infos []indexer.Info) {
		for _, path := range paths {
			if info := f.identify(path); info != nil {
				infos = append(infos, *info)
			}
		}
		return infos
	}
}

func (f *Finder) besides(near string) searchStep {
	return func() []indexer.Info { return nearestFirst(f.binariesIn(f.folderOf(near)), f.folderOf(near)) }
}

func (f *Finder) inTree(near string) searchStep {
	return func() []indexer.Info { return f.Binaries(near) }
}

func (p searchStep) only(keep func(indexer.Info) bool) searchStep {
	return func() []indexer.Info {
		return slices.DeleteFunc(p(), func(info indexer.Info) bool { return !keep(info) })
	}
}

func (p searchStep) sorted(compare func(a, b indexer.Info) int) searchStep {
	return func() []indexer.Info { return slices.SortedStableFunc(slices.Values(p()), compare) }
}

// Module yields the files with code that may be m, best first. Some may be of
// another build: the caller judges that. near is the profile that names m.
func (f *Finder) Module(m profile.Module, near string, given []indexer.Info) iter.Seq[indexer.Info] {
	hasCode := func(b indexer.Info) bool { return b.HasCode }
	if m == (profile.Module{}) {
		return search(hasCode, listed(given), f.inTree(near))
	}
	recorded := strings.TrimSuffix(m.Path, " (deleted)")
	sameID := func(b indexer.Info) bool { return SameBuildID(b.Select(m.BuildID).BuildID, m.BuildID) }
	sameName := func(b indexer.Info) bool { return filepath.Base(b.Path) == path.Base(recorded) }
	either := func(b indexer.Info) bool { return sameID(b) || sameName(b) }
	// All of BOLT's outputs from one input share an ID, so the name matters among equal IDs too.
	likeness := func(a, b indexer.Info) int {
		return cmp.Or(order.TrueFirst(sameID(a), sameID(b)), fspath.CommonSuffix(recorded, b.Path)-fspath.CommonSuffix(recorded, a.Path))
	}
	return search(hasCode,
		listed(given).only(either).sorted(likeness),
		f.at(from(f.folderOf(near), recorded), from(f.root, recorded)),
		f.inTree(near).only(sameID).sorted(likeness),
		f.at(InPerfCache(m.BuildID)...).only(sameID),
		f.fromDebuginfod(m.BuildID, "executable"),
		f.inTree(near).only(sameName).sorted(likeness),
	)
}

// BoltInputs yields the binaries that BOLT may have made output from, best
// first, and none that its build ID rules out.
func (f *Finder) BoltInputs(output indexer.Info, given []indexer.Info) iter.Seq[indexer.Info] {
	suits := func(b indexer.Info) bool {
		return b.HasCode && !b.Bolted && b.Path != output.Path && (b.BuildID == "" && output.BuildID == "" || IsInputBuildID(b.BuildID, output.BuildID))
	}
	// The command ran in an unknown folder: probably the output's, or one above it.
	var paths, names []string
	for _, operand := range operands(output.BoltCommand) {
		names = append(names, path.Base(operand))
		for _, dir := range append(fspath.Ancestors(filepath.Dir(output.Path)), f.root) {
			paths = append(paths, from(dir, operand))
		}
	}
	isNamed := func(b indexer.Info) bool { return slices.Contains(names, filepath.Base(b.Path)) }
	better := func(a, b indexer.Info) int {
		return cmp.Or(order.TrueFirst(isNamed(a), isNamed(b)), order.TrueFirst(a.HasDWARF, b.HasDWARF), order.TrueFirst(a.HasSymtab, b.HasSymtab))
	}
	// A copied project has its own input, while the command line leads back to the original.
	places := []searchStep{
		listed(given).sorted(better),
		f.besides(output.Path).only(isNamed),
		f.at(paths...),
		f.besides(output.Path).sorted(better),
		f.inTree(output.Path).sorted(better),
	}
	for _, id := range InputBuildIDs(output.BuildID) {
		places = append(places, f.at(InPerfCache(id)...), f.fromDebuginfod(id, "executable"))
	}
	return search(suits, places...)
}

// operands returns the words of a command line that may name its input.
func operands(command string) []string {
	const enough = 16
	var found []string
	words := strings.Fields(command)
	for i := 1; i < len(words) && len(found) < enough; i++ {
		if !strings.HasPrefix(words[i], "-") && words[i-1] != "-o" {
			found = append(found, words[i])
		}
	}
	return found
}
