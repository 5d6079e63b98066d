package profile

import (
	"bytes"
	"fmt"
	"strings"
)

// perf2bolt --profile-format=perfscript saves the output of several runs of perf script
// in one file, and each run prints the samples again. The first line gives the sections' sizes:
//
//	PERFTEXT;BUILDIDS=84;MMAP=1473;MAIN=52e;TASK=12b9;MEM=0;
const perfTextMagic = "PERFTEXT;"

const maxPerfTextSize = 2 << 30

func detectPerfText(h *head) bool { return strings.HasPrefix(h.text, perfTextMagic) }

// readPerfText reads the samples of one section, as perf script text. Other
// lines are left blank, so that the rest keep their numbers.
func readPerfText(in *input, b *builder) error {
	text, err := in.readText(maxPerfTextSize)
	if err != nil {
		return err
	}
	sections, err := perfTextSections(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		return err
	}
	// Only MAIN has branch stacks. Without those, MMAP says more of each sample.
	samples := "MMAP"
	for _, s := range sections {
		if s.name == "MAIN" && strings.Contains(s.text, "/0x") {
			samples = s.name
		}
	}
	kept := []byte("\n")
	for _, s := range sections {
		for line := range strings.Lines(s.text) {
			if s.name != samples && (s.name != "MMAP" || !strings.Contains(line, eventMarker)) {
				line = "\n"
			}
			kept = append(kept, line...)
		}
	}
	return readPerfScript(&input{ctx: in.ctx, file: bytes.NewReader(kept), size: int64(len(kept)), format: in.format}, b)
}

type perfTextSection struct{ name, text string }

func perfTextSections(text string) (sections []perfTextSection, err error) {
	header, rest, _ := strings.Cut(text, "\n")
	for field := range strings.SplitSeq(strings.Trim(strings.TrimPrefix(header, perfTextMagic), "; "), ";") {
		name, digits, _ := strings.Cut(field, "=")
		size, ok := parseHex(digits)
		switch {
		case !ok:
			return nil, &Error{Line: 1, Reason: fmt.Sprintf("expected a section's NAME=SIZE, found %.40q", field), Cure: cureDamaged}
		case size > uint64(len(rest)):
			return nil, &Error{Line: 1, Reason: fmt.Sprintf("the file is cut short within its section %.40q", name), Cure: cureCut}
		case size > 0 && rest[size-1] != '\n':
			return nil, &Error{Line: 1, Reason: fmt.Sprintf("the section %.40q does not have the size given here", name), Cure: "Write it again with perf2bolt, and do not edit it."}
		}
		sections, rest = append(sections, perfTextSection{name, rest[:size]}), rest[size:]
	}
	return sections, nil
}
