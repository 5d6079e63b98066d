package parallel

import (
	"slices"
	"strings"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		var items []string
		var want []int
		for i := range n {
			items, want = append(items, strings.Repeat("x", i)), append(want, i)
		}
		if got := Map(items, func(s string) int { return len(s) }); !slices.Equal(got, want) {
			t.Errorf("the lengths of %d items = %v", n, got)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "b" {
			t.Errorf("recovered %v, want b", got)
		}
	}()
	Each([]string{"a", "b", "c"}, func(s string) {
		if s == "b" {
			panic(s)
		}
	})
}
