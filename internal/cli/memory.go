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
	const (
		smallHeap   = 68 << 20 // not worth collecting
		leastGrowth = 50       // percent
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	growth := 100*smallHeap/int64(max(live[0].Value.Uint64(), 4<<20)) - 100
	debug.SetGCPercent(int(max(growth, leastGrowth)))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
