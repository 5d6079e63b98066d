package discover

import (
	"bytes"
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/profile"
)

// A promise is what a file's name suggests. Only the content decides what a
// file is, but a name can spare us the reading, or move it up the queue.
type promise int

const (
	profileName promise = iota
	binaryName
	otherName
	hopelessName
)

func promiseOf(name string) promise {
	name = strings.ToLower(name)
	extension := strings.TrimPrefix(filepath.Ext(name), ".")
	switch extension {
	case "c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc", "def", "td", "cu", "m", "mm", "s", "asm",
		"go", "rs", "zig", "swift", "f90", "py", "pyc", "pyi", "rb", "pl", "lua", "sh", "java", "class", "jar", "kt", "cs", "proto",
		"js", "mjs", "cjs", "jsx", "ts", "tsx", "map", "css", "html", "xml", "md", "rst", "toml", "lock", "cmake", "make", "mk", "ninja", "bzl",
		"o", "obj", "lo", "ko", "a", "d", "cmd", "dwo", "dwp", "ll", "mir", "bc", "pch", "gch", "pcm", "gcno", "gcda", "rlib", "rmeta", "idx",
		"png", "jpg", "jpeg", "gif", "svg", "ico", "pdf", "ttf", "woff", "woff2", "swp", "dts", "dtsi":
		return hopelessName
	}
	switch {
	case strings.HasPrefix(extension, "tmp") && len(extension) == len("tmp1234567"): // lld's output, until it is whole
		return hopelessName
	case strings.Contains(name, "prof") || strings.Contains(name, "perf") || strings.Contains(name, "fdata"):
		return profileName
	case extension == "" || extension == "debug" || extension == "bolt" || extension == "out" || extension == "dylib" || strings.Contains(name, ".so"):
		return binaryName
	}
	return otherName
}

// Considers reports whether a file of that name is looked at as a possible profile or binary.
func Considers(name string) bool { return promiseOf(name) != hopelessName }

// Recognizes reports whether the file at path begins like a binary or a profile, or is named like one.
func Recognizes(path string) bool {
	s := sniff(file{path: path}, make([]byte, profile.HeadSize), true)
	return s.isBinary || s.format != ""
}

// A sniffed file is one whose head has been read.
type sniffed struct {
	file
	stamp    regular.Stamp // set for a profile or binary
	isBinary bool
	isNative bool // a 64-bit, little-endian binary, which is the kind that can be read
	format   profile.Format
}

// binaryHeadSize is plenty to tell a binary by.
const binaryHeadSize = 1 << 10

// sniff reads a file's start into head. Telling a profile takes far longer than telling a binary, so it is optional.
func sniff(candidate file, head []byte, withProfiles bool) sniffed {
	s := sniffed{file: candidate}
	head, _ = regular.ReadHead(s.path, head) // what cannot be read may still be named like a profile
	if bytes.HasPrefix(head, []byte(elf.ELFMAG)) {
		s.isBinary = isLinked(head)
		s.isNative = s.isBinary && elf.Class(head[elf.EI_CLASS]) == elf.ELFCLASS64 && elf.Data(head[elf.EI_DATA]) == elf.ELFDATA2LSB
	} else if formats.IsLinkedMachO(head) {
		s.isBinary = true
	} else if !withProfiles {
		return s
	} else if format, ok := profile.Detect(head); ok {
		s.format = format
	} else if format := formatByName(s.path); format != "" && isFile(s.path) {
		s.format = format
	}
	if s.isBinary || s.format != "" {
		s.stamp = regular.StampOf(s.path)
	}
	return s
}

// linkedHeadSize is where an ELF header's type ends.
const linkedHeadSize = elf.EI_NIDENT + 2

// isLinked tells an executable or shared library from an object file or a core dump.
func isLinked(head []byte) bool {
	if len(head) < linkedHeadSize {
		return false
	}
	kind := elf.Type(head[elf.EI_NIDENT] | head[elf.EI_NIDENT+1]) // One byte is 0, in either byte order.
	return kind == elf.ET_EXEC || kind == elf.ET_DYN
}

// An inventory is the files of interest in some folders.
type inventory struct{ profiles, binaries []sniffed }

func (f *Finder) sniffTree() inventory {
	f.mark(&f.sniffed)
	return f.sniffFolders(f.tree().folders, true)
}

// findBinaries spares a load that was given its profiles the search for others.
func (f *Finder) findBinaries() []sniffed {
	f.mu.Lock()
	sniffed := f.sniffed
	f.mu.Unlock()
	if sniffed {
		return f.inventory().binaries
	}
	defer f.mark(&f.sniffedBinaries)
	return f.sniffFolders(f.tree().folders, false).binaries
}

func (f *Finder) sniffFolders(folders []*folder, withProfiles bool) inventory {
	var queues [hopelessName][]file
	for _, d := range folders {
		d.each(func(name string, linked bool) {
			if p := promiseOf(name); p != hopelessName {
				queues[p] = append(queues[p], file{d.join(name), linked})
			}
		})
	}
	queue := slices.Concat(queues[:]...)
	if len(queue) > f.limits.heads {
		f.warnOfLimit(fmt.Sprintf("only the likeliest %d of %d files were looked at", f.limits.heads, len(queue)))
		queue = queue[:f.limits.heads]
	}
	headSize := binaryHeadSize
	if withProfiles {
		headSize = profile.HeadSize
	}
	heads := sync.Pool{New: func() any { return new(make([]byte, headSize)) }}
	var h inventory
	for _, s := range parallel.Map(queue, func(candidate file) sniffed {
		if f.ctx.Err() != nil {
			return sniffed{}
		}
		head, _ := heads.Get().(*[]byte)
		defer heads.Put(head)
		return sniff(candidate, *head, withProfiles)
	}) {
		switch {
		case s.isBinary:
			h.binaries = append(h.binaries, s)
		case s.format != "":
			h.profiles = append(h.profiles, s)
		}
	}
	return h
}

// A fileSet holds files by identity, whatever their names.
type fileSet map[any]bool

// add reports whether the file is new to the set.
func (s fileSet) add(path string) bool {
	stamp := regular.StampOf(path)
	var key any = stamp
	if stamp.Inode == 0 {
		key = fspath.Real(path)
	}
	isNew := !s[key]
	s[key] = true
	return isNew
}
