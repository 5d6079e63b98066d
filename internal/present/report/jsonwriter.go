package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// A jsonWriter writes one line of JSON piece by piece. A report has a record for
// every line of a program, and encoding/json would hold them all, several times over.
// jsontext's encoder streams too, but took three times the CPU on 500,000 such records.
type jsonWriter struct {
	out   *bufio.Writer
	piece []byte // what has not been passed to out yet
	plain string // the last text that needed no escapes; paths repeat
	comma bool   // one must come before the next value
	err   error
}

func newJSONWriter(w io.Writer) *jsonWriter { return &jsonWriter{out: bufio.NewWriterSize(w, 64<<10)} }

func (j *jsonWriter) finish() error {
	_, _ = j.out.Write(append(j.piece, '\n')) // out keeps its first error for Flush
	return cmp.Or(j.err, j.out.Flush())
}

// begin starts a member of an object, or without a name any other value.
func (j *jsonWriter) begin(name string) {
	if j.comma {
		j.piece = append(j.piece, ',')
	}
	j.comma = true
	if name != "" {
		j.piece = append(append(append(j.piece, '"'), name...), '"', ':')
	}
}

func (j *jsonWriter) nest(name string, open, end byte, content func()) {
	j.begin(name)
	j.piece = append(j.piece, open)
	j.comma = false
	content()
	_, _ = j.out.Write(append(j.piece, end))
	j.piece, j.comma = j.piece[:0], true
}

func (j *jsonWriter) object(members func()) { j.nest("", '{', '}', members) }

func (j *jsonWriter) array(name string, elements func()) { j.nest(name, '[', ']', elements) }

// value writes whatever encoding/json can.
func (j *jsonWriter) value(name string, value any) {
	j.begin(name)
	piece := bytes.NewBuffer(j.piece)
	j.err = cmp.Or(j.err, encode(piece, value))
	j.piece = bytes.TrimSuffix(piece.Bytes(), []byte("\n"))
}

func (j *jsonWriter) text(name, s string) {
	if s != j.plain && !isPlain(s) {
		j.value(name, s)
		return
	}
	j.plain = s
	j.begin(name)
	j.piece = append(append(append(j.piece, '"'), s...), '"')
}

func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

func (j *jsonWriter) number(name string, n uint64) {
	j.begin(name)
	j.piece = strconv.AppendUint(j.piece, n, 10)
}

// textIfAny, numberIfAny and flag leave a zero value out.

func (j *jsonWriter) textIfAny(name, s string) {
	if s != "" {
		j.text(name, s)
	}
}

func (j *jsonWriter) numberIfAny(name string, n uint64) {
	if n != 0 {
		j.number(name, n)
	}
}

func (j *jsonWriter) flag(name string, set bool) {
	if set {
		j.begin(name)
		j.piece = append(j.piece, "true"...)
	}
}

// encode writes value as one line of JSON.
func encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(controlEscaper{w})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// A controlEscaper takes whole JSON values, and escapes the characters that
// encoding/json lets through although a terminal acts on them.
type controlEscaper struct{ w io.Writer }

func (e controlEscaper) Write(data []byte) (int, error) {
	written := 0
	for i, b := range data {
		if b < unicode.MaxASCII {
			continue
		}
		if r, size := utf8.DecodeRune(data[i:]); unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			if _, err := fmt.Fprintf(e.w, `%s\u%04x`, data[written:i], r); err != nil {
				return written, err
			}
			written = i + size
		}
	}
	n, err := e.w.Write(data[written:])
	return written + n, err
}
