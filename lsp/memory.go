package lsp

import (
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

const (
	// restTime is how long the server must have had nothing to do before it gives memory back.
	// That takes a whole collection, which would delay the requests that follow every load.
	restTime = time.Second
	// worthReleasing is how much must have been allocated since the last time.
	worthReleasing = 16 << 20
)

// noteWork says that a message or a load has been dealt with.
func (s *server) noteWork() {
	select {
	case s.worked <- struct{}{}:
	default:
	}
}

// releaseMemoryAtRest runs as long as the server. A load or a flame graph
// needs many times the memory that it keeps, and Go would hold that for minutes.
func (s *server) releaseMemoryAtRest() {
	var released uint64 // how much had been allocated at the last release
	rest := time.NewTimer(restTime)
	for {
		select {
		case <-s.lifetime.Done():
			return
		case <-s.worked:
			rest.Reset(restTime)
		case <-rest.C:
			if allocated := allocatedSoFar(); allocated-released >= worthReleasing && !s.isBusy() {
				released = allocated
				debug.FreeOSMemory()
			}
		}
	}
}

func (s *server) isBusy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pending.any() || slices.ContainsFunc(s.folders, func(f *folder) bool { return f.live != nil && f.live.Loading() })
}

func allocatedSoFar() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
