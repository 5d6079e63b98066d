package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// A heap below smallHeap is not worth collecting.
	smallHeap = 106 << 20
	// roomyHeap takes its place once large debug info is read, which needs about as much memory anyway.
	roomyHeap = 3 * smallHeap
)

// A pacer tunes the garbage collector for a command that loads once and
// ends. At Go's usual pace, which starts at a heap of 4 MB, it would take a sixth of the time.
type pacer struct {
	least atomic.Int64 // the limit, however little is live
}

// startPacer returns nil if the user has set the pace.
func startPacer() *pacer {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	p := new(pacer)
	p.least.Store(smallHeap)
	debug.SetGCPercent(-1)
	preferHugePages(roomyHeap)
	p.pace()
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
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	// A large heap doubles as usual, and one of middling size gets less room.
	debug.SetMemoryLimit(max(p.least.Load(), 2*int64(sample[0].Value.Uint64())-smallHeap/5))
}

func (p *pacer) makeRoom() {
	if p != nil {
		p.least.Store(roomyHeap)
		p.limit()
	}
}
