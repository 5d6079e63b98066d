package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Lookup writes the frames of each address, with paths relative to root.
func Lookup(w io.Writer, answers []workspace.Answer, root string, st Style) error {
	p := newPage(w, st, root)
	for _, answer := range answers {
		title := st.paint(hex(answer.Address), strong)
		if answer.Input != nil {
			title += st.paint(fmt.Sprintf("  was %s+%#x before BOLT", wording.Plain(answer.Input.Symbol), answer.Input.Offset), faint)
		}
		p.emit(title)
		if len(answer.Frames) == 0 {
			p.note("in no function")
		}
		for i, frame := range answer.Frames {
			name := wording.Plain(cmp.Or(symname.Demangle(frame.Symbol), "?"))
			if i > 0 {
				name = st.paint("inlined into ", faint) + name
			}
			p.emit(indent + name + gap + st.paint(wording.Plain(p.framePosition(frame)), faint))
		}
	}
	return p.finish()
}

func (p *page) framePosition(f workspace.Frame) string {
	switch {
	case f.Path == "":
		return "(no debug info)"
	case f.Line == 0:
		return p.path(f.Path) + " (no line)"
	case f.Column == 0:
		return fmt.Sprintf("%s:%d", p.path(f.Path), f.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.path(f.Path), f.Line, f.Column)
}

// hex writes an address or a hash. In JSON they are strings, as many readers round numbers to 53 bits.
func hex[N ~uint32 | ~uint64](n N) string { return "0x" + strconv.FormatUint(uint64(n), 16) }

type answerRecord struct {
	Address string        `json:"address"`
	Input   *originRecord `json:"input,omitempty"`
	Frames  []frameRecord `json:"frames"`
}

type originRecord struct {
	Symbol string `json:"symbol"`
	Offset uint64 `json:"offset"`
}

type frameRecord struct {
	Symbol string `json:"symbol"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// LookupJSON writes one line of JSON for each address.
func LookupJSON(w io.Writer, answers []workspace.Answer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for _, answer := range answers {
		r := answerRecord{Address: hex(answer.Address), Input: (*originRecord)(answer.Input), Frames: make([]frameRecord, len(answer.Frames))}
		for i, frame := range answer.Frames {
			r.Frames[i] = frameRecord(frame)
		}
		if err := encode(out, r); err != nil {
			return err
		}
	}
	return out.Flush()
}
