package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"github.com/hotlens/hotlens/internal/workspace"
)

const (
	// A heap below smallHeap is not worth collecting.
	smallHeap = 106 << 20
	// summingHeap takes its place for the last phase, which leaves little garbage.
	summingHeap = 2 * smallHeap
	// roomyHeap does so once large debug info is read, which needs about as much memory anyway.
	roomyHeap = 3 * smallHeap
)

// A pacer tunes the garbage collector for a command that loads once and
// ends. At Go's usual pace, which starts at a heap of 4 MB, it would take a sixth of the time.
type pacer struct {
	least atomic.Int64 // the limit, however little is live
}

// startPacer has a load tell it of its phases. It returns nil if the user has set the pace.
func startPacer(r *workspace.Request) *pacer {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	p := new(pacer)
	p.least.Store(smallHeap)
	debug.SetGCPercent(-1)
	preferHugePages(roomyHeap)
	p.pace()
	r.Entering = p.enter
	return p
}

// pace runs again after each collection. If it runs late, an outdated limit
// costs an extra collection. An outdated GOGC let the heap triple.
func (p *pacer) pace() {
	p.limit()
	runtime.AddCleanup(new(*byte), (*pacer).pace, p)
}

// limit sets the heap size at which the next collection starts.
func (p *pacer) limit() {
	// A large heap doubles as usual, and one of middling size gets less room.
	debug.SetMemoryLimit(max(p.least.Load(), 2*heapBytes("/gc/heap/live:bytes")-smallHeap/5))
}

// enter collects between phases, when the least is live. The next phase then
// reuses the memory of the last, which is cheaper than getting more from the system.
func (p *pacer) enter(phase workspace.Phase) {
	if heapBytes(heapObjects) > smallHeap/2 {
		runtime.GC()
	}
	if phase == workspace.ReadingLargeDebugInfo {
		p.least.Store(roomyHeap)
	} else {
		p.least.Store(max(p.least.Load(), summingHeap))
	}
	p.limit()
}

// sparingly runs work whose memory is nearly all garbage, and lets little of that pile up.
func (p *pacer) sparingly(work func()) {
	if p != nil {
		usual := p.least.Swap(max(smallHeap, heapBytes(heapObjects)+smallHeap/2))
		p.limit()
		defer func() { p.least.Store(usual); p.limit() }()
	}
	work()
}

const heapObjects = "/memory/classes/heap/objects:bytes"

func heapBytes(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
