package remark

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A gccEntry is one of gcc's records, less those nested in it.
type gccEntry struct {
	Kind, Function string
	Location       Position
	Message        []gccWord
	Chain          []struct{ Site Position } `json:"inlining_chain"`
}

// A gccWord is a piece of a message: text, or something in the program.
type gccWord struct {
	text     string
	Function string `json:"symtab_node"`
	Location Position
}

func (w *gccWord) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &w.text)
	}
	type object gccWord
	return json.Unmarshal(data, (*object)(w))
}

// text returns the first line of the message, without the compiler's own spelling of the program.
func (e *gccEntry) text() string {
	var b strings.Builder
	for _, w := range e.Message {
		b.WriteString(w.text)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(b.String()), "\n")
	return first
}

func (e *gccEntry) remark(topic Topic, pass string, advice Advice) Remark {
	r := Remark{Topic: topic, Pass: pass, Function: e.Function, At: e.Location, Advice: advice}
	for _, link := range slices.Backward(e.Chain) {
		if link.Site.Line > 0 {
			r.Calls = append(r.Calls, link.Site)
		}
	}
	return r
}

type gccPass struct {
	ID, Name string
	Children []gccPass
}

// A gccReader follows the vectorizer, which writes its analysis of a loop, then the reason for a failure, and then the verdict.
type gccReader struct {
	*builder
	vectorizer [][]byte // the IDs of that pass, in quotes
	analysis   []byte
	reason     *gccEntry
	vectorized bool // the loop has its verdict; a second one is about the loop for the last iterations
}

// readGCC reads an array of three: facts about the compiler, its passes, and the entries.
func readGCC(b *builder, in io.Reader) error {
	r, values := &gccReader{builder: b}, newJSONSplitter(in)
	err := values.array(func(i int) error {
		if i == 2 {
			return values.array(func(int) error { return values.next(r.entry) })
		}
		return values.next(func(value []byte) error { return r.header(i, value) })
	})
	if err == nil {
		err = values.end()
	}
	if err != nil {
		return fmt.Errorf("byte %d of its text: %w", values.offset, err)
	}
	return nil
}

func (r *gccReader) header(i int, value []byte) error {
	var metadata struct{ Format string }
	var passes []gccPass
	switch {
	case i == 0 && json.Unmarshal(value, &metadata) == nil && metadata.Format == "1":
	case i == 1 && json.Unmarshal(value, &passes) == nil:
		r.findVectorizer(passes)
	default:
		return errors.New("this is not version 1 of gcc's optimization record")
	}
	return nil
}

func (r *gccReader) findVectorizer(passes []gccPass) {
	const maxIDs = 4 // gcc has one
	for _, pass := range passes {
		if pass.Name == "vect" && len(r.vectorizer) < maxIDs {
			r.vectorizer = append(r.vectorizer, []byte(`"`+pass.ID+`"`))
		}
		r.findVectorizer(pass.Children)
	}
}

// entry looks for a few words before it decodes, which takes ten times as long.
func (r *gccReader) entry(value []byte) error {
	has := func(text string) bool { return bytes.Contains(value, []byte(text)) }
	ofVectorizer := slices.ContainsFunc(r.vectorizer, func(id []byte) bool { return bytes.Contains(value, id) })
	switch {
	case ofVectorizer && has("=== analyze_loop_nest ==="):
		r.analysis, r.reason, r.vectorized = append(r.analysis[:0], value...), nil, false
		return nil
	case !ofVectorizer && !has("not inlinable: "), has(`"children"`), has(`"note"`), has(`"scope"`):
		return nil
	}
	e := new(gccEntry)
	if err := json.Unmarshal(value, e); err != nil {
		return fmt.Errorf("the entry that starts here is not gcc's: %w", err)
	}
	switch text := e.text(); {
	case !ofVectorizer:
		return r.inlining(e, text)
	case !r.Function(e.Function):
	case e.Kind == "success" && strings.Contains(text, "loop vectorized") && !r.vectorized:
		return r.success(e, text)
	case e.Kind == "failure" && text == "couldn't vectorize loop":
		return r.failure(e)
	case e.Kind == "failure":
		r.reason = e
	}
	return nil
}

func (r *gccReader) inlining(e *gccEntry, text string) error {
	_, why, _ := strings.Cut(text, ", ")
	functions := slices.DeleteFunc(e.Message, func(w gccWord) bool { return w.Function == "" })
	if len(functions) != 2 || !r.File(functions[1].Location.Name()) || !strings.Contains(why, "limit reached") && !strings.Contains(why, "would grow") {
		return nil
	}
	remark := e.remark(Inlining, "inline", tooCostly(Quote(why), ", or mark it inline or always_inline"))
	remark.Callee = functions[1].Location
	return r.add(remark)
}

const gccInOrder = "in-order (fold-left) reduction"

func (r *gccReader) analysed(text string) bool { return bytes.Contains(r.analysis, []byte(text)) }

func (r *gccReader) success(e *gccEntry, text string) error {
	remark := e.remark(Vectorization, "vect", Advice{Message: Vectorized})
	var size int
	if _, err := fmt.Sscanf(text, "loop vectorized using %d byte", &size); err == nil {
		remark.Message += fmt.Sprintf(", %d bytes at a time", size)
	}
	if remark.Passed, r.vectorized = !r.analysed(gccInOrder), true; !remark.Passed {
		remark.Advice = Advice{Message: "loop vectorized in name only: its floating-point sum must keep its order, and takes one element at a time", Cure: floatCure, ByFlag: true}
	}
	return r.add(remark)
}

func (r *gccReader) failure(verdict *gccEntry) error {
	remark := verdict.remark(Vectorization, "vect", Advice{})
	if r.reason != nil {
		text := r.reason.text()
		remark.Advice = r.obstacle(text).advice("", strings.TrimRight(strings.TrimPrefix(text, "not vectorized: "), ":. "))
		if r.reason.Location != verdict.Location {
			remark.Cause = r.reason.Location
		}
	}
	r.reason = nil
	return r.add(remark)
}

func (r *gccReader) obstacle(reason string) obstacle {
	// gcc tries ever smaller vectors, and gives the reason of its last try: that no vector is that small. The true one is in the analysis.
	if strings.Contains(reason, "no vectype") || strings.Contains(reason, "unsupported data-type") {
		return firstPhrase([]phrase{
			{"bad data dependence", dependence}, {"Unknown def-use cycle", carriedValue}, {`"op not supported by target`, unsupported}, {gccInOrder, floatOrder},
			{"versioning for alias required", overlap}, {"would need to be peeled", remainder}, {"not profitable", noGain},
		}, r.analysed)
	}
	return firstPhrase([]phrase{
		{"control flow", branches}, {"number of iterations", unknownCount}, {"clobbers memory", call}, {"function calls", call},
		{"unsupported use in stmt", carriedValue}, {"dependence", dependence}, {"gather", unknownAddresses}, {"scatter", unknownAddresses},
		{"data ref analysis failed", unknownAddresses}, {"alias", overlap}, {"stmt not supported", unsupported}, {"costings", noGain}, {"not profitable", noGain},
	}, func(text string) bool { return strings.Contains(reason, text) })
}
