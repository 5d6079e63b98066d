package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach some tens of megabytes before the
// garbage collector first runs. A command keeps most of what it allocates, and
// collecting at each doubling from the usual 4 MB would take a sixth of its time.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const firstPercent = 1200 // of 4 MB
	usual := debug.SetGCPercent(firstPercent)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
