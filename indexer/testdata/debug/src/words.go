package main

func double[T int | uint8](n T) T { return n + n }

func main() {
	for i := range 3 {
		defer func() { println(double(i), double(uint8(i))) }()
	}
}
