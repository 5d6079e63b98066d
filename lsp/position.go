package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/model/linemap"
)

// offsetOf turns a position into a byte offset, clamped to the line and to the text.
func offsetOf(t *linemap.Text, p protocol.Position) int {
	n, units := int(p.Line)+1, uint32(0)
	line := t.Line(n)
	for i, r := range line {
		if units >= p.Character {
			return t.Start(n) + i
		}
		units += uint32(utf16.RuneLen(r))
	}
	return t.Start(n) + len(line)
}

func positionOf(t *linemap.Text, offset int) protocol.Position {
	n := t.LineAt(offset)
	line := t.Line(n)
	return protocol.Position{Line: uint32(n - 1), Character: width(line[:min(max(offset-t.Start(n), 0), len(line))])}
}

// codeRange returns the range of line n, without its indentation.
func codeRange(t *linemap.Text, n int) protocol.Range {
	line := t.Line(n)
	return protocol.Range{
		Start: protocol.Position{Line: uint32(n - 1), Character: uint32(len(line) - len(strings.TrimLeft(line, " \t")))},
		End:   protocol.Position{Line: uint32(n - 1), Character: width(line)},
	}
}

// width returns the length of s in UTF-16 code units, which is how LSP counts.
func width(s string) uint32 {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return uint32(units)
}
