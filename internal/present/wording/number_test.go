package wording

import (
	"math"
	"testing"
)

func TestNumbers(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Short(0, "bytes"), "0"},
		{Short(999, "count"), "999"},
		{Short(1000, "count"), "1.0K"},
		{Short(9_960, "count"), "10K"},
		{Short(999_600, "count"), "1.0M"},
		{Short(1_234_567, "count"), "1.2M"},
		{Short(math.MaxUint64, "count"), "18E"},
		{Short(34_000_000, "nanoseconds"), "34ms"},
		{Short(7_200_000, "milliseconds"), "7200s"},
		{Short(512<<10, "bytes"), "512KiB"},
		{Digits(123), "123"},
		{Digits(1234), "1,234"},
		{Digits(math.MaxUint64), "18,446,744,073,709,551,615"},
		{Percent(0), "0%"},
		{Percent(1e-9), "<0.1%"},
		{Percent(0.1234), "12.3%"},
		{Percent(0.99999), ">99.9%"},
		{Percent(1), "100%"},
		{AtLeast(""), ""},
		{AtLeast("12.3%"), "≥12.3%"},
		{AtLeast("≥12.3%"), "≥12.3%"},
		{AtLeast("<0.1% with callees"), "≥0% with callees"},
		{AtLeast(">99.9%"), "≥99.9%"},
		{AtLeast("100%"), "100%"},
		{Plain("größe<int>"), "größe<int>"},
		{Plain("a\x1b[2J\n\xff\u202e\u009b"), `a\x1b[2J\n\xff\u202e\u009b`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
