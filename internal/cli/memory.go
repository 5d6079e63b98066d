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
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		limitMemory()
	}
}

// limitMemory sets when the next collection is due, now and after each one. Should
// it be late, a limit costs an extra collection, where a percentage would cost memory.
func limitMemory() {
	const small = 106 << 20 // not worth collecting
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	// A large heap doubles as usual, and one of middling size gets less room.
	debug.SetMemoryLimit(max(small, 2*int64(sample[0].Value.Uint64())-small/5))
	runtime.AddCleanup(new(*byte), func(struct{}) { limitMemory() }, struct{}{})
}
