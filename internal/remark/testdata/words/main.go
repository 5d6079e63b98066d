package main

var kept *int

func keep(n int) { kept = &n }

func at(list []int, i int) int { return list[i] }

func guarded(f func()) { defer f() }

func main() {
	keep(at(make([]int, 3), *kept))
}
