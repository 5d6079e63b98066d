// Package saturate is arithmetic on counts that stops at the largest value
// instead of wrapping, so that an overflow cannot make hot code look cold.
package saturate

import (
	"math"
	"math/bits"
)

// Add returns a + b, or the largest uint64 if that overflows.
func Add(a, b uint64) uint64 {
	sum, carry := bits.Add64(a, b, 0)
	if carry != 0 {
		return math.MaxUint64
	}
	return sum
}

// Grow adds n to *count.
func Grow(count *uint64, n uint64) { *count = Add(*count, n) }

// Sub returns a - b, or 0 if b is larger.
func Sub(a, b uint64) uint64 { return a - min(a, b) }

// Mul returns a * b, or the largest uint64 if that overflows.
func Mul(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	if high != 0 {
		return math.MaxUint64
	}
	return low
}
