// Words spends its time in the standard library, on behalf of a few lines. The argument is the number of rounds.
package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
)

func main() {
	rounds, _ := strconv.Atoi(os.Args[1])
	state, total := uint32(1), 0
	words := make([]string, 5000)
	counts := map[string]int{}
	for range rounds {
		for i := range words {
			state = state*1664525 + 1013904223
			words[i] = fmt.Sprintf("a rather long word %d", state>>8%2000)
		}
		for _, word := range words {
			counts[word]++
		}
		slices.Sort(words)
		total += len(counts) + len(words[0])
	}
	fmt.Println(total)
}
