package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneGC tunes the garbage collector for a command that loads once and
// ends. At Go's usual pace, which starts at a heap of 4 MB, it would take a sixth of the time.
func tuneGC() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		limitMemory()
	}
}

// limitMemory sets the heap size at which the next collection starts, and runs again after each one.
// If it runs late, an outdated limit costs an extra collection. An outdated GOGC let the heap triple.
func limitMemory() {
	const minLimit = 106 << 20 // a heap below this is not worth collecting
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	// A large heap doubles as usual, and one of middling size gets less room.
	debug.SetMemoryLimit(max(minLimit, 2*int64(sample[0].Value.Uint64())-minLimit/5))
	runtime.AddCleanup(new(*byte), func(struct{}) { limitMemory() }, struct{}{})
}
