// Command gowork spins below two frames of its own, and allocates.
package main

var kept [][]byte

//go:noinline
func leaf(s uint64) uint64 {
	for range 1000 {
		s = s*s + 3
	}
	return s
}

//go:noinline
func middle(s uint64) uint64 {
	for i := range 100 {
		s += leaf(s)
		kept = append(kept[:i%2], make([]byte, 64))
	}
	return s
}

func main() {
	kept = make([][]byte, 2)
	s := uint64(1)
	for range 1500 {
		s = middle(s)
	}
	println(s)
}
