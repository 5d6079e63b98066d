// Jobs runs two labelled jobs, and writes cpu.pprof and heap.pprof.
package main

import (
	"context"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
)

var kept [][]byte

func mix(x uint32) uint32 {
	x *= 2654435761
	return x ^ x>>7
}

//go:noinline
func scramble(x uint32) uint32 {
	for i := range uint32(40_000_000) {
		x = mix(x + i)
	}
	return x
}

//go:noinline
func descend(depth int, x uint32) uint32 {
	if depth == 0 {
		kept = append(kept, buffer(4096))
		return scramble(x)
	}
	left := descend(depth-1, x)
	return descend(depth-1, left)
}

func buffer(size int) []byte {
	return make([]byte, size)
}

//go:noinline
func checksum() {
	for size := range 10 {
		kept[0] = buffer(1024 << size)
	}
	scramble(2)
}

func create(name string) *os.File {
	file, err := os.Create(name)
	check(err)
	return file
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func jobs() {
	ctx := context.Background()
	pprof.Do(ctx, pprof.Labels("job", "walk"), func(context.Context) { descend(2, 1) })
	pprof.Do(ctx, pprof.Labels("job", "hash"), func(context.Context) { checksum() })
}

func main() {
	runtime.MemProfileRate = 1 // every allocation of the jobs, and no other
	jobs()
	runtime.MemProfileRate = 0
	runtime.GC()
	check(pprof.WriteHeapProfile(create("heap.pprof")))

	check(pprof.StartCPUProfile(create("cpu.pprof")))
	jobs()
	pprof.StopCPUProfile()
}
