//go:build linux && (amd64 || arm64)

package record

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/objfile/vdso"
)

// The names that perf gives to code that is in no file.
const (
	anonymousName = "//anon"
	kernelName    = "[kernel.kallsyms]"
)

// A fileID is what the kernel says of a mapped file: its path, and its build ID or else its inode.
type fileID struct {
	path, buildID string
	inode         uint64
}

// A module is a binary that the program has mapped. Its file is kept open from
// then on, so that a rebuild during the recording cannot put other code in its place.
type module struct {
	path, buildID string
	object        objfile.File // nil if the binary could not be opened
	file          *os.File     // nil too for the vDSO
	opened        os.FileInfo
	rules         *unwind.Module // nil until a stack needs them
}

// A region is a mapped part of a module. All processes share it, at the address that it had in the first.
type region struct {
	regionKey
	start uint64
}

type regionKey struct {
	module       *module
	offset, size uint64
}

// modules holds the modules and regions of all processes.
type modules struct {
	byID      map[fileID]*module
	all       []*module
	regions   map[regionKey]*region
	anonymous *region // stands for all code that is generated at run time
}

func newModules() modules {
	anonymous := &region{regionKey{module: &module{path: anonymousName}, size: 1}, 1}
	return modules{byID: map[fileID]*module{}, regions: map[regionKey]*region{}, anonymous: anonymous}
}

// regionOf returns the region of a mapping that a thread has.
func (ms *modules) regionOf(m mapping, tid int) *region {
	if m.file.inode == 0 && m.file.buildID == "" && m.file.path != vdso.Path {
		return ms.anonymous
	}
	m.file.path = strings.TrimSuffix(m.file.path, " (deleted)")
	mod := ms.byID[m.file]
	if mod == nil || mod.isOverwritten() {
		mod = openModule(m.file, tid)
		ms.byID[m.file], ms.all = mod, append(ms.all, mod)
	}
	key := regionKey{mod, m.offset, m.end - m.start}
	if ms.regions[key] == nil {
		ms.regions[key] = &region{key, m.start}
	}
	return ms.regions[key]
}

func (ms *modules) close() {
	for _, m := range ms.all {
		if m.file != nil {
			m.file.Close()
		}
	}
}

func openModule(id fileID, tid int) *module {
	m := &module{path: id.path, buildID: id.buildID}
	if id.path == vdso.Path {
		m.object, _ = vdso.Own() // without it, a stack ends there
		return m
	}
	// The process may be in a container, and its program may have been deleted.
	for _, path := range []string{id.path, fmt.Sprintf("/proc/%d/root%s", tid, id.path), fmt.Sprintf("/proc/%d/exe", tid)} {
		if m.open(path, id) {
			break
		}
	}
	return m
}

// open takes the file at a path for the module, if it is the one that was mapped.
func (m *module) open(path string, id fileID) bool {
	file, err := regular.Open(path)
	if err != nil {
		return false
	}
	if info, err := file.Stat(); err == nil {
		if object, err := formats.Parse(objfile.FromReader(file, info.Size())); err == nil && id.matches(info, object) {
			m.file, m.opened, m.object, m.buildID = file, info, object, object.Header().BuildID
			return true
		}
	}
	file.Close()
	return false
}

func (id fileID) matches(info os.FileInfo, object objfile.File) bool {
	if id.buildID != "" {
		return id.buildID == object.Header().BuildID
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && uint32(stat.Ino) == uint32(id.inode) // overlayfs puts the number of the layer in the high bits
}

// isOverwritten reports whether the open file has been written to, as cp does to its destination.
func (m *module) isOverwritten() bool {
	if m.file == nil {
		return false
	}
	now, err := m.file.Stat()
	return err != nil || now.Size() != m.opened.Size() || !now.ModTime().Equal(m.opened.ModTime())
}

// isGenerated reports whether the module is code that the program made as it ran.
func (m *module) isGenerated() bool {
	return m.object == nil && (m.path == anonymousName || strings.HasPrefix(m.path, "/memfd:"))
}

// isUnidentified reports whether the module is a file that was gone before it could be opened, and has no build ID.
func (m *module) isUnidentified() bool {
	return m.object == nil && m.buildID == "" && strings.HasPrefix(m.path, "/") && !m.isGenerated()
}
