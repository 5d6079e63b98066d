package profile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// maxLineSize is far above the longest lines of real profiles: YAML's lists of probes.
const maxLineSize = 64 << 20

// asUTF8 decodes text as its byte order mark says, and drops the mark.
func asUTF8(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 16)
	if first, _ := buffered.Peek(1); len(first) == 1 && !mayBeMarked(first[0]) {
		return buffered // spares the usual file a copy
	}
	return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
}

// mayBeMarked reports whether a text with this first byte may start with a byte order mark.
func mayBeMarked(first byte) bool { return first >= 0x80 }

// eachLine calls visit for each line that is not blank, without its trailing
// white space, and keeps b.line current. An error from visit is reported as the
// fault of that line. A line shares memory with many others: clone what you keep.
func (in *input) eachLine(b *builder, visit func(line string) error) error {
	return in.eachLineSkipping(b, visit, nil)
}

// eachLineSkipping is like eachLine, but lets skip read ahead after each line. It is given some
// of the whole lines that follow, and returns those that it has left. It keeps b.line current.
func (in *input) eachLineSkipping(b *builder, visit func(line string) error, skip func(text string) string) error {
	s := in.open()
	defer s.close()
	source := &errorKeeper{r: asUTF8(s)}
	if in.loneCR {
		source.r = transform.NewReader(source.r, runes.Map(crToLF))
	}
	blocks := bufio.NewScanner(source)
	blocks.Buffer(make([]byte, 64<<10), maxLineSize)
	blocks.Split(wholeLines)
	for blocks.Scan() && source.err == nil {
		for text := blocks.Text(); text != ""; {
			raw := text
			if end := strings.IndexByte(text, '\n'); end >= 0 {
				raw = text[:end+1]
			}
			text = text[len(raw):]
			b.line++
			if line := trimEnd(raw); line != "" {
				if err := visit(line); err != nil {
					return lineError(b.line, err, !strings.HasSuffix(raw, "\n"))
				}
			}
			if skip != nil {
				text = skip(text)
			}
		}
	}
	if errors.Is(blocks.Err(), bufio.ErrTooLong) {
		return lineError(b.line+1, fmt.Errorf("the line is longer than %d MiB", maxLineSize>>20), false)
	}
	return source.err
}

func crToLF(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// An errorKeeper tells a failed read from the end of the text, which a
// bufio.Scanner does only after it has passed on the cut line.
type errorKeeper struct {
	r   io.Reader
	err error
}

func (k *errorKeeper) Read(p []byte) (int, error) {
	n, err := k.r.Read(p)
	if !errors.Is(err, io.EOF) {
		k.err = err
	}
	return n, err
}

// wholeLines splits text into blocks of lines, so that one allocation serves many.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	n := len(data)
	if !atEOF {
		n = bytes.LastIndexByte(data, '\n') + 1
	}
	if n == 0 {
		return 0, nil, nil
	}
	return n, data[:n], nil
}

func lineError(line int, err error, unfinished bool) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Line = line
		return e
	}
	if unfinished {
		return &Error{Line: line, Reason: "the file is cut short: " + err.Error(), Cure: cureCut}
	}
	return &Error{Line: line, Reason: err.Error(), Cure: cureBadLine}
}

// linesOf yields the offset and the text of each line that is not blank, as eachLine would give it.
func linesOf(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		body := strings.TrimPrefix(text, "\uFEFF")
		start := len(text) - len(body)
		for raw := range strings.Lines(body) {
			if line := trimEnd(raw); line != "" && !yield(start, line) {
				return
			}
			start += len(raw)
		}
	}
}

// lineAt returns the line that holds an offset, and the offset of its start.
func lineAt(text string, offset int) (start int, line string) {
	start = strings.LastIndexByte(text[:offset], '\n') + 1
	if start == 0 && strings.HasPrefix(text, "\uFEFF") {
		start = len("\uFEFF")
	}
	line, _, _ = strings.Cut(text[start:], "\n")
	return start, trimEnd(line)
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n') }

func trimEnd(line string) string {
	for line != "" && isSpace(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

func isComment(line string) bool { return strings.HasPrefix(line, "#") }
