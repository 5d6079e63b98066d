package perfdata

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Mapping is executable memory.
type Mapping struct {
	Start   addr.Runtime
	Size    uint64
	Offset  addr.FileOffset
	Path    string // or a name such as //anon or [vdso]
	BuildID string // in hex, or ""

	File          FileID
	InUse         time.Duration // from when it was made to the last sample; 0 if unknown
	Replaced      bool          // a later mapping of Path is of another file
	BuildIDByPath bool          // BuildID is from perf's table, and not from the mapping's own record

	copyOf []*Mapping // see programs
}

// FileOffset returns where in the file an address of the mapping is.
func (m *Mapping) FileOffset(a addr.Runtime) addr.FileOffset {
	return addr.FileOffset(a-m.Start) + m.Offset
}

func (m *Mapping) end() addr.Runtime { return addr.Runtime(saturate.Add(uint64(m.Start), m.Size)) }

// A Change is something that happened to the memory of a process.
type Change struct {
	Kind    ChangeKind
	Time    uint64
	PID     uint32
	Parent  uint32   // of a Fork
	Mapping *Mapping // of a Map
}

// A ChangeKind says what happened.
type ChangeKind uint8

// The kinds of change.
const (
	Map  ChangeKind = iota // the mapping replaces what it overlaps
	Fork                   // the process begins, with its parent's mappings
	Exec                   // the process loses all its mappings
)

// Processes knows what each process had mapped at any time.
type Processes struct {
	Mappings []*Mapping // of all processes, oldest first

	histories map[uint32][]moment
}

type moment struct {
	time  uint64
	space Space
}

// A Space is the mappings of a process at some time. Spaces are comparable, and
// the zero value has no mappings.
type Space struct {
	image   *image
	visible int // how many of the image's mappings had been made
}

// An image is the life of a process from one fork or exec to the next.
type image struct {
	inherited Space
	mappings  []*Mapping // oldest first

	// A segment tree over the stretches between bounds. Each node lists, oldest
	// first, the mappings that cover all of it. That keeps a search quick though a
	// JIT compiler maps the same pages a million times.
	bounds []addr.Runtime
	nodes  [][]int
}

// maxForkDepth is how many ancestors are asked for a mapping, if none of them called exec.
const maxForkDepth = 256

// Replay sorts changes by time and applies them.
func Replay(changes []Change) *Processes {
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Time, b.Time) })
	p := &Processes{histories: map[uint32][]moment{}}
	programs := programs{}
	for _, c := range changes {
		programs.apply(c)
		var s Space
		switch c.Kind {
		case Map:
			s = p.At(c.PID, c.Time).with(c.Mapping)
			p.Mappings = append(p.Mappings, c.Mapping)
		case Fork:
			s.image = &image{inherited: p.At(c.Parent, c.Time).nearestMapped()}
		}
		p.histories[c.PID] = append(p.histories[c.PID], moment{c.Time, s})
	}
	markReplaced(p.Mappings)
	return p
}

// At returns the mappings of a process at a time.
func (p *Processes) At(pid uint32, time uint64) Space {
	history := p.histories[pid]
	n := len(history)
	if n > 0 && history[n-1].time > time {
		n = sort.Search(n, func(i int) bool { return history[i].time > time })
	}
	if n == 0 {
		return Space{}
	}
	return history[n-1].space
}

// with adds to the latest space of an image.
func (s Space) with(m *Mapping) Space {
	if s.image == nil {
		s.image = &image{}
	}
	s.image.mappings = append(s.image.mappings, m)
	return Space{s.image, len(s.image.mappings)}
}

func (s Space) nearestMapped() Space {
	if s.image != nil && s.visible == 0 {
		return s.image.inherited
	}
	return s
}

// Find returns the mapping that holds an address, or nil. It is not safe for concurrent use.
func (s Space) Find(a addr.Runtime) *Mapping {
	for depth := 0; s.image != nil && depth < maxForkDepth; depth++ {
		if i := s.image.newest(a, s.visible); i >= 0 {
			return s.image.mappings[i].original(a)
		}
		s = s.image.inherited
	}
	return nil
}

// newest returns the last of the first n mappings that holds an address, or -1.
func (im *image) newest(a addr.Runtime, n int) int {
	if im.nodes == nil {
		im.index()
	}
	stretch, exact := slices.BinarySearch(im.bounds, a)
	if !exact {
		stretch--
	}
	newest := -1
	for node := stretch + len(im.bounds); stretch >= 0 && node > 0; node /= 2 {
		if i, _ := slices.BinarySearch(im.nodes[node], n); i > 0 {
			newest = max(newest, im.nodes[node][i-1])
		}
	}
	return newest
}

func (im *image) index() {
	for _, m := range im.mappings {
		im.bounds = append(im.bounds, m.Start, m.end())
	}
	slices.Sort(im.bounds)
	im.bounds = slices.Compact(im.bounds)
	im.nodes = make([][]int, 2*len(im.bounds))
	leaf := func(a addr.Runtime) int {
		i, _ := slices.BinarySearch(im.bounds, a)
		return i + len(im.bounds)
	}
	for i, m := range im.mappings {
		for low, high := leaf(m.Start), leaf(m.end()); low < high; low, high = (low+1)/2, high/2 {
			if low%2 == 1 {
				im.nodes[low] = append(im.nodes[low], i)
			}
			if high%2 == 1 {
				im.nodes[high-1] = append(im.nodes[high-1], i)
			}
		}
	}
}
