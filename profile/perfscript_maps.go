package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/profile/internal/perfdata"
)

// anyProcess gets the mappings of all processes, for samples that name none, or only a thread.
const anyProcess = math.MaxUint32

// scriptMaps is what --show-mmap-events and --show-task-events tell. Its time is
// any number that grows through the text.
type scriptMaps struct {
	changes   []perfdata.Change
	processes *perfdata.Processes
	pids      map[uint32]uint32            // by thread
	programs  map[uint32]string            // by PID: the name that its last exec gave it
	byPath    map[string]*perfdata.Mapping // the first of each file
	mappers   map[uint32]bool              // the processes that mapped something
	lost      uint64
}

var (
	mmapEvent = regexp.MustCompile(`^MMAP2? (-?\d+)/(-?\d+): \[(\w+)\((\w+)\) @ (\w+)(?: <([[:xdigit:]]*)>)?([^\]]*)\]: (\S+) ?(.*)`)
	forkEvent = regexp.MustCompile(`^FORK\((\d+):(\d+)\):\((\d+):\d+\)`)
	execEvent = regexp.MustCompile(`^COMM exec: (.*):(\d+)/\d+$`)
	lostEvent = regexp.MustCompile(`^LOST lost (\d+)`)
)

func newScriptMaps() *scriptMaps {
	return &scriptMaps{pids: map[uint32]uint32{}, programs: map[uint32]string{}, byPath: map[string]*perfdata.Mapping{}, mappers: map[uint32]bool{}}
}

// read takes in any line, and ignores those that are not events.
func (s *scriptMaps) read(line string, time int) error {
	event, ok := cutEvent(line)
	if !ok || isRemark(line) {
		return nil
	}
	change := perfdata.Change{Time: uint64(time)}
	if strings.HasPrefix(event, "MMAP") {
		return s.mmap(change, mmapEvent.FindStringSubmatch(strings.Clone(event)))
	}
	if m := forkEvent.FindStringSubmatch(event); m != nil {
		change.Kind, change.PID, change.Parent = perfdata.Fork, pidOf(m[1]), pidOf(m[3])
		s.pids[pidOf(m[2])] = change.PID
	} else if m := execEvent.FindStringSubmatch(event); m != nil {
		change.Kind, change.PID = perfdata.Exec, pidOf(m[2])
		s.programs[change.PID], s.pids[change.PID] = strings.Clone(m[1]), change.PID
	} else if m := lostEvent.FindStringSubmatch(event); m != nil {
		n, _ := strconv.ParseUint(m[1], 10, 32) // the largest if it is larger
		s.lost += n
	}
	if change.PID != change.Parent {
		s.changes = append(s.changes, change)
	}
	return nil
}

func pidOf(s string) uint32 {
	n, _ := strconv.ParseInt(s, 10, 32) // the patterns pass only numbers
	return uint32(n)
}

func (s *scriptMaps) mmap(c perfdata.Change, match []string) error {
	if match == nil {
		return errors.New("expected PID/TID: [START(SIZE) @ OFFSET ...]: PERMISSIONS PATH after PERF_RECORD_MMAP")
	}
	f := fields{line: strings.Join(match[3:6], " ")}
	m := &perfdata.Mapping{
		Start: addr.Runtime(f.hex("an address")), Size: f.hex("a size"), Offset: addr.FileOffset(f.hex("an offset")),
		BuildID: strings.ToLower(match[6]), Path: match[9],
	}
	if f.err != nil || !strings.Contains(match[8], "x") || match[1] == "-1" {
		return f.err
	}
	_, _ = fmt.Sscanf(match[7], " %x:%x %d %d", &m.File.Major, &m.File.Minor, &m.File.Inode, &m.File.Generation) // not every record has these
	pid := pidOf(match[1])
	s.pids[pidOf(match[2])], s.mappers[pid] = pid, true
	s.byPath[m.Path] = cmp.Or(s.byPath[m.Path], m)
	c.Kind, c.Mapping = perfdata.Map, m
	for _, owner := range []uint32{pid, anyProcess} {
		c.PID = owner
		s.changes = append(s.changes, c)
	}
	return nil
}

func (s *scriptMaps) finish() { s.processes = perfdata.Replay(s.changes) }

// A scriptView is the memory in which to look for the addresses of one sample.
type scriptView struct {
	*scriptMaps
	own, merged perfdata.Space
}

func (s *scriptMaps) view(thread uint32, time int) scriptView {
	v := scriptView{scriptMaps: s, merged: s.processes.At(anyProcess, uint64(time))}
	if thread != anyProcess {
		v.own = s.processes.At(cmp.Or(s.pids[thread], thread), uint64(time))
	}
	return v
}

// guesses reports whether an address without a path may be found in another process's mapping.
func (v *scriptView) guesses() bool { return v.own == perfdata.Space{} && len(v.mappers) > 1 }

func (v *scriptView) find(f *scriptFrame) *perfdata.Mapping {
	if m := v.own.Find(f.address); m != nil && (f.path == "" || f.path == m.Path || mappedPlace(Module{Path: f.path}, 0).Kind == JIT) {
		return m
	}
	if m := v.merged.Find(f.address); m != nil && (f.path == m.Path || f.path == "" && v.own == perfdata.Space{}) {
		return m
	}
	return nil
}

// place makes the most exact place that a frame and the mappings allow.
func (v *scriptView) place(f scriptFrame) (Place, *perfdata.Mapping) {
	if inKernel(f.address) {
		return Place{Kind: Kernel}, nil
	}
	if f.isReturn { // step back into the call, which perf may have done too: no call is one byte long
		f.hasOffset = f.hasOffset && f.symbolOffset > 0
		f.address, f.symbolOffset, f.fileOffset = max(f.address, 1)-1, f.symbolOffset-1, max(f.fileOffset, 1)-1
	}
	if m := v.find(&f); m != nil {
		return placeIn(m, f.address), m
	}
	return v.unmapped(&f), nil
}

func (v *scriptView) unmapped(f *scriptFrame) Place {
	const lowestProgram = 0x200000 // where lld puts a program that is not position-independent; others go higher
	module := Module{Path: f.path}
	mapping := v.byPath[f.path]
	if mapping != nil {
		module.BuildID = mapping.BuildID
	}
	p := mappedPlace(module, cmp.Or(f.fileOffset, uint64(f.address)))
	low := f.address <= math.MaxUint32
	switch {
	case f.path == "" && !f.maybeOffset && len(v.byPath) == 0:
		return unmappedPlace(Module{}, f.address)
	case p.Kind != FileOffset, f.fileOffset != 0, mapping != nil && f.maybeOffset && low:
		return p
	case f.hasOffset && f.symbol != "":
		return Place{Kind: SymbolOffset, Module: p.Module, Symbol: f.symbol, Offset: f.symbolOffset, Index: PageOffset(uint64(f.address) - f.symbolOffset)}
	case f.maybeOffset && (f.address < lowestProgram || low && strings.Contains(f.path, ".so")):
		return p
	case f.inChain, mapping != nil: // a large file offset and a fixed address look the same
		return Place{}
	}
	return unmappedPlace(p.Module, f.address)
}
