// This program's counts follow from its text: 100 rounds, of which 34 add.
package main

func main() {
	sum := 0

	// Neither this comment nor the blank line has a count.
	for i := range 100 {
		if i%3 == 0 {
			sum += i
			continue
		}
		sum--
	}
	if sum == 0 {
		println("never")
	}
	switch {
	case sum < 0:
		println("never")
	}
}
