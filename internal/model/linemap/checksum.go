package linemap

import (
	"crypto/md5"
	"encoding/hex"
	"iter"
	"strings"
)

// Checksums yields the MD5s, in hex, that a compiler may have recorded for a file:
// that of its content, and then those with the line ends of the other kind of checkout.
func Checksums(content string) iter.Seq[string] {
	sumOf := func(s string) string {
		sum := md5.Sum([]byte(s))
		return hex.EncodeToString(sum[:])
	}
	return func(yield func(string) bool) {
		if !yield(sumOf(content)) {
			return
		}
		unix := strings.ReplaceAll(strings.TrimPrefix(content, "\uFEFF"), "\r\n", "\n")
		if unix == content || yield(sumOf(unix)) {
			yield(sumOf(strings.ReplaceAll(unix, "\n", "\r\n")))
		}
	}
}
