//go:build linux && (amd64 || arm64)

package record

import (
	"slices"
	"sort"
)

// A thread is a thread of the recorded program.
type thread struct {
	tid     int
	name    string
	process *process
}

// rename sets the name of a thread. That of the main thread is also the process's.
func (t *thread) rename(name string) {
	t.name = name
	if t.tid == t.process.pid {
		t.process.name = name
	}
}

// A process is an address space. Exec starts a new one.
type process struct {
	pid      int
	name     string
	mappings []mapping // by address, not overlapping
	read     int64     // the sampler's note of when it last read them from /proc
}

// A mapping is a range of executable memory.
type mapping struct {
	start, end, offset uint64
	file               fileID
	region             *region
}

// add inserts a mapping in place of whatever was at its addresses.
func (p *process) add(m mapping) {
	first := sort.Search(len(p.mappings), func(i int) bool { return p.mappings[i].end > m.start })
	last := sort.Search(len(p.mappings), func(i int) bool { return p.mappings[i].start >= m.end })
	replacement := []mapping{m}
	if first < last {
		if below := p.mappings[first]; below.start < m.start {
			below.end = m.start
			replacement = []mapping{below, m}
		}
		if above := p.mappings[last-1]; above.end > m.end {
			above.start, above.offset = m.end, above.offset+m.end-above.start
			replacement = append(replacement, above)
		}
	}
	p.mappings = slices.Replace(p.mappings, first, last, replacement...)
}

// find returns the mapping that holds an address, or nil.
func (p *process) find(address uint64) *mapping {
	i := sort.Search(len(p.mappings), func(i int) bool { return p.mappings[i].end > address })
	if i == len(p.mappings) || address < p.mappings[i].start {
		return nil
	}
	return &p.mappings[i]
}

// readMappings replaces the mappings with those that /proc has for a thread, unless it is gone.
func (t *thread) readMappings(modules *modules) {
	mappings := parseMaps(readProc(t.tid, "maps"))
	for i := range mappings {
		mappings[i].region = modules.regionOf(mappings[i], t.tid)
	}
	if len(mappings) > 0 {
		t.process.mappings = mappings
	}
}
