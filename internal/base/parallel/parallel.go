// Package parallel spreads work over the processors. It knows nothing of the work.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Processors returns how many goroutines can compute at once.
func Processors() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// LeaveRoom raises GOMAXPROCS by one, so that a request need not wait for busy workers. Go's scheduler
// preempts them only after 10 ms, while the operating system runs a thread as soon as it wakes.
func LeaveRoom() {
	if runtime.GOMAXPROCS(0) == runtime.NumCPU() { // neither the user nor a container has set a limit
		runtime.GOMAXPROCS(runtime.NumCPU() + 1)
	}
}

// Each calls do for each item, in any order. A panic in do becomes one of the caller.
func Each[T any](items []T, do func(T)) {
	each(len(items), func(i int) { do(items[i]) })
}

// Do runs tasks side by side, in the manner of Each.
func Do(tasks ...func()) { Each(tasks, func(task func()) { task() }) }

// Map is Each with do's result for each item.
func Map[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	each(len(items), func(i int) { results[i] = do(items[i]) })
	return results
}

func each(n int, do func(i int)) {
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(n, Processors()) {
		workers.Go(func() {
			defer func() {
				if p := recover(); p != nil {
					panicked.Store(&p)
				}
			}()
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				do(int(i))
			}
		})
	}
	workers.Wait()
	if p := panicked.Load(); p != nil {
		panic(*p)
	}
}
