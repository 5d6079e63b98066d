package symname

import (
	"regexp"
	"strings"
)

// libcVariant matches the end of the C library's name for the body of a function, or for its version for a processor.
var libcVariant = regexp.MustCompile(`(_l)?_internal$|_(sse|ssse|avx|evex|erms|fma|generic|simd|sve).*`)

// Public returns the name by which programs call a function of the C library: "malloc" for __GI___libc_malloc,
// and "memcpy" for __memcpy_avx_unaligned. A symbol that is not of that form is returned as it is.
func Public(symbol string) string {
	inner, ok := strings.CutPrefix(symbol, "__")
	if !ok {
		return symbol
	}
	inner = strings.TrimLeft(strings.TrimPrefix(inner, "GI_"), "_")
	return libcVariant.ReplaceAllString(strings.TrimPrefix(inner, "libc_"), "")
}
