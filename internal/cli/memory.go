package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector suits the garbage collector to a command that loads once and
// ends. At Go's usual pace, which starts at a heap of 4 MB, it would take a sixth of the time.
func paceCollector() {
	const smallHeap = 84 << 20 // not worth collecting
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), 4<<20)
	// A large heap doubles as usual, and one of middling size gets less room.
	goal := max(smallHeap, 2*live-smallHeap/2)
	debug.SetGCPercent(int(100 * (goal - live) / live))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
