package wording

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain makes a user's text safe to show on one line. Control characters, marks
// that reorder text and bytes that are not UTF-8 become visible escapes.
func Plain(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafeRune) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unsafeRune(r):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

func unsafeRune(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Label is Plain for messages and titles, where VS Code would otherwise make a
// link of [text](target) and an icon of $(name).
func Label(s string) string {
	return strings.NewReplacer("](", "] (", "$(", "$ (").Replace(Plain(s))
}

// codeSpan quotes s so that Markdown shows it as it is.
func codeSpan(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// isPlainMarkdown reports whether a file name can stand in Markdown unquoted.
func isPlainMarkdown(name string) bool {
	for word := range strings.SplitSeq(name, "_") {
		special := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '-' }
		if word == "" || strings.Trim(word, ".-") != word || strings.ContainsFunc(word, special) {
			return false
		}
	}
	return true
}
