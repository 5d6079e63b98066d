// Goapp writes a CPU profile of itself, with inlined calls, to standard output.
package main

import (
	"log"
	"os"
	"runtime/pprof"
)

func step(n int) int {
	if n%2 == 0 {
		return n / 2
	}
	return 3*n + 1
}

//go:noinline
func collatz(n int) (steps int) {
	for ; n > 1; steps++ {
		n = step(n)
	}
	return steps
}

func main() {
	if err := pprof.StartCPUProfile(os.Stdout); err != nil {
		log.Fatal(err)
	}
	defer pprof.StopCPUProfile()
	for n := range 2_000_000 {
		collatz(n)
	}
}
