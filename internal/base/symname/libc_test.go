package symname_test

import (
	"testing"

	"github.com/hotlens/hotlens/internal/base/symname"
)

func TestPublic(t *testing.T) {
	for symbol, want := range map[string]string{
		"__GI___libc_malloc":          "malloc",
		"__GI_____strtod_l_internal":  "strtod",
		"__vfprintf_internal":         "vfprintf",
		"__memcpy_avx_unaligned_erms": "memcpy",
		"__snprintf":                  "snprintf",
		"_int_malloc":                 "_int_malloc",
		"sum_avx2":                    "sum_avx2",
	} {
		if got := symname.Public(symbol); got != want {
			t.Errorf("%s is called as %s, want %s", symbol, got, want)
		}
	}
}
