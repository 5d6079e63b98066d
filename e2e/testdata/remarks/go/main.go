package main

import (
	"os"
	"runtime/pprof"
	"syscall"
)

type pair struct{ a, b int }

var last *pair

func remember(i int) {
	last = &pair{i, i} // hot
}

func busy() bool {
	var usage syscall.Rusage
	return syscall.Getrusage(syscall.RUSAGE_SELF, &usage) == nil && usage.Utime.Nano() < 3e8
}

func main() {
	out, _ := os.Create("cpu.pprof")
	_ = pprof.StartCPUProfile(out)
	defer pprof.StopCPUProfile()
	last = &pair{} // cold
	for busy() {
		for i := range 1 << 20 {
			remember(i)
		}
	}
}
