package remark

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
)

// A goDiagnostic is one line of Go's record. Unlike LSP's, its lines and columns count from 1.
type goDiagnostic struct {
	Range         goRange
	Code, Message string
	Related       []struct {
		Location struct {
			URI   string
			Range goRange
		}
		Message string
	} `json:"relatedInformation"`
}

type goRange struct {
	Start struct{ Line, Character uint32 }
}

func (r goRange) in(file string) Position { return Position{file, r.Start.Line, r.Start.Character} }

var errUnwanted = errors.New("the record is of a file that is not wanted")

// readGo reads the record of one source file: a header, and then a diagnostic on each line.
func readGo(b *builder, r io.Reader) error {
	var header struct {
		Version *int
		File    string
	}
	err := eachLine(r, func(line []byte) error {
		switch {
		case line == nil:
			return nil
		case header.Version != nil:
			return b.goLine(header.File, line)
		case json.Unmarshal(line, &header) != nil || header.Version == nil || *header.Version != 0 || header.File == "":
			return errors.New("this is not the header of Go's record, version 0")
		case !b.File(Position{File: header.File}.Name()):
			return errUnwanted
		}
		return nil
	})
	if errors.Is(err, errUnwanted) {
		return nil
	}
	return err
}

func (b *builder) goLine(file string, line []byte) error {
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	if line[len(line)-1] != '}' || !has(`"code"`) {
		return errors.New("want a whole diagnostic, as a JSON object")
	} else if !has("escapes to heap") && !has("InBounds") && !has("cannotInlineFunction") {
		return nil
	}
	var d goDiagnostic
	if err := json.Unmarshal(line, &d); err != nil {
		return fmt.Errorf("this is not one of Go's diagnostics: %w", err)
	}
	remark := Remark{Pass: d.Code, At: d.Range.in(file)}
	for _, related := range d.Related {
		if related.Message != "inlineLoc" { // Those that follow belong to the explanation.
			break
		}
		inner, _ := url.PathUnescape(strings.TrimPrefix(related.Location.URI, "file://"))
		remark.Calls, remark.At = append(remark.Calls, remark.At), related.Location.Range.in(inner)
	}
	switch d.Code {
	case "isInBounds", "isSliceInBounds":
		remark.Topic, remark.Advice = BoundsCheck, Advice{
			Message: "bounds check not eliminated",
			Cure:    "Range over the slice itself, or cut it to the loop's length beforehand. An index that is computed keeps its check.",
		}
	case "escape", "escapes":
		remark.Topic, remark.Pass, remark.Advice = Escape, "escape", d.escape()
	case "cannotInlineFunction":
		remark.Topic, remark.Callee, remark.At, remark.Advice = Inlining, remark.At, Position{}, d.notInlined()
	}
	if remark.Message == "" {
		return nil
	}
	return b.add(remark)
}

func (d *goDiagnostic) notInlined() Advice {
	var cost, budget int
	if _, err := fmt.Sscanf(d.Message, "function too complex: cost %d exceeds budget %d", &cost, &budget); err == nil {
		return tooCostly(fmt.Sprintf("cost %d, budget %d", cost, budget), "")
	} else if statement, ok := strings.CutPrefix(d.Message, "unhandled op "); ok {
		return Advice{Message: "not inlined: it has a " + Quote(strings.ToLower(statement)), Cure: "Do without that, or move it into another function."}
	}
	return Advice{} // it is marked noinline, or the like
}

func (d *goDiagnostic) escape() Advice {
	value, ok := strings.CutSuffix(d.Message, " escapes to heap")
	if !ok || strings.HasPrefix(value, `"`) { // a constant needs no allocation
		return Advice{}
	}
	advice := Advice{Message: Quote(value) + " escapes to heap", Cure: "Keep pointers to it from outliving the function, or allocate it once and use it again."}
	for _, related := range slices.Backward(d.Related) {
		// The last step of the flow is the one that the user can cut, such as "from last = p (assign)".
		_, step, _ := strings.Cut(related.Message, " from ")
		if i := strings.LastIndex(step, " ("); i >= 0 {
			advice.Message += escapeReason(step[:i], strings.Trim(step[i:], " ()"))
			if strings.HasPrefix(step, "fmt.") {
				advice.Cure = "The arguments of fmt are interfaces. Use strconv instead."
			}
			break
		}
	}
	return advice
}

func escapeReason(expression, how string) string {
	switch how {
	case "call parameter":
		callee, _, _ := strings.Cut(strings.TrimPrefix(expression, "("), "(")
		if !strings.HasPrefix(expression, "(") {
			return ": it is passed to " + Quote(callee)
		}
		return ": it is passed to a method"
	case "return":
		return ": it is returned"
	case "assign":
		target, _, _ := strings.Cut(expression, " = ")
		return ": it is stored in " + Quote(target)
	case "too large for stack":
		return ": it is too large for the stack"
	case "non-constant size":
		return ": its size is not constant"
	}
	return ""
}
