package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/hotlens/hotlens/internal/heat"
	"github.com/hotlens/hotlens/internal/problem"
	"github.com/hotlens/hotlens/internal/workspace"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

type document struct {
	Version             int                    `json:"version"`
	Metric              string                 `json:"metric"`
	Basis               heat.Basis             `json:"basis"`
	Unit                string                 `json:"unit"`
	Event               string                 `json:"event,omitempty"`
	Profiles            []string               `json:"profiles"`
	BaseProfiles        []string               `json:"baseProfiles,omitempty"`
	Total               uint64                 `json:"total"`
	BaseTotal           *uint64                `json:"baseTotal,omitempty"`
	Samples             uint64                 `json:"samples,omitempty"`
	Unattributed        uint64                 `json:"unattributed"`
	UnattributedReasons map[heat.Reason]uint64 `json:"unattributedReasons"`
	File                string                 `json:"file,omitempty"`
	Lines               []lineRecord           `json:"lines"`
	Unknown             []int                  `json:"unknown,omitzero"`
	Functions           []functionRecord       `json:"functions"`
	Modules             []moduleRecord         `json:"modules"`
	Warnings            []problem.Problem      `json:"warnings"`
}

type lineRecord struct {
	Path       string     `json:"path"`
	Line       int        `json:"line"`
	Count      uint64     `json:"count"`
	Base       *uint64    `json:"base,omitempty"`
	Weight     uint64     `json:"weight"`
	BaseWeight *uint64    `json:"baseWeight,omitempty"`
	Trend      heat.Trend `json:"trend,omitempty"`
	Inclusive  uint64     `json:"inclusive,omitempty"`
	ColdWeight uint64     `json:"coldWeight,omitempty"`
	Derived    bool       `json:"derived,omitempty"`
	Shared     bool       `json:"shared,omitempty"`
	Partial    bool       `json:"partial,omitempty"`
	Stale      bool       `json:"stale,omitempty"`
	Gone       bool       `json:"gone,omitempty"`
}

type functionRecord struct {
	Symbol      string     `json:"symbol"`
	Name        string     `json:"name"`
	Path        string     `json:"path,omitempty"`
	Line        int        `json:"line,omitempty"`
	Entries     *uint64    `json:"entries,omitempty"`
	BaseEntries uint64     `json:"baseEntries,omitempty"`
	Weight      uint64     `json:"weight"`
	Base        *uint64    `json:"base,omitempty"`
	Trend       heat.Trend `json:"trend,omitempty"`
	Inclusive   uint64     `json:"inclusive,omitempty"`
	ColdWeight  uint64     `json:"coldWeight,omitempty"`
	Shared      bool       `json:"shared,omitempty"`
	Partial     bool       `json:"partial,omitempty"`
	Stale       bool       `json:"stale,omitempty"`
	Gone        bool       `json:"gone,omitempty"`
}

type moduleRecord struct {
	Path    string           `json:"path"`
	BuildID string           `json:"buildId,omitempty"`
	Status  workspace.Status `json:"status"`
	Input   string           `json:"input,omitempty"`
	Debug   string           `json:"debug,omitempty"`
}

// JSON writes every line and function that has a known count.
func JSON(w io.Writer, s *workspace.Snapshot) error {
	return encode(w, newDocument(s, allLines(s.Heat), s.Heat.Functions, false))
}

// AnnotateJSON is JSON for one file, with the lines whose count is unknown.
func AnnotateJSON(w io.Writer, s *workspace.Snapshot, f *heat.File) error {
	d := newDocument(s, f.Lines, f.Functions, false)
	d.File, d.Unknown = f.Path, append([]int{}, f.Unknown...)
	return encode(w, d)
}

// DiffJSON is JSON with what the baseline says beside each count.
func DiffJSON(w io.Writer, s *workspace.Snapshot) error {
	d := newDocument(s, allLines(s.Heat), s.Heat.Functions, true)
	d.BaseProfiles, d.BaseTotal = s.Baseline, &s.Heat.BaseTotal
	return encode(w, d)
}

func newDocument(s *workspace.Snapshot, lines []*heat.Line, functions []*heat.Function, withBase bool) *document {
	h := s.Heat
	d := &document{
		Version: jsonVersion, Metric: h.Metric.Name, Basis: h.Metric.Basis, Unit: h.Metric.Unit, Event: h.Metric.Event,
		Total: h.Total, Samples: h.Samples, Unattributed: h.UnattributedTotal(),
		UnattributedReasons: map[heat.Reason]uint64{},
		Profiles:            append([]string{}, s.Profiles...),
		Warnings:            append([]problem.Problem{}, s.Warnings...),
		Lines:               make([]lineRecord, 0, len(lines)),
		Functions:           make([]functionRecord, 0, len(functions)),
		Modules:             make([]moduleRecord, 0, len(s.Modules)),
	}
	for _, reason := range h.Reasons() {
		d.UnattributedReasons[reason] = h.Unattributed[reason]
	}
	for _, l := range lines {
		if withBase || !l.Gone {
			d.Lines = append(d.Lines, newLineRecord(l, withBase))
		}
	}
	for _, f := range slices.SortedFunc(slices.Values(functions), hottestFirst) {
		if withBase || !f.Gone {
			d.Functions = append(d.Functions, newFunctionRecord(f, withBase))
		}
	}
	for _, m := range s.Modules {
		d.Modules = append(d.Modules, moduleRecord(m))
	}
	return d
}

func newLineRecord(l *heat.Line, withBase bool) lineRecord {
	r := lineRecord{
		Path: l.Path, Line: l.Line, Count: l.Count, Weight: l.Weight, Inclusive: l.Inclusive, ColdWeight: l.ColdWeight,
		Derived: l.Derived, Shared: l.Shared, Partial: l.Partial, Stale: l.Stale, Gone: l.Gone,
	}
	if withBase && l.Base != nil {
		r.Base, r.BaseWeight, r.Trend = &l.Base.Count, &l.Base.Weight, l.Base.Trend
	}
	return r
}

func newFunctionRecord(f *heat.Function, withBase bool) functionRecord {
	r := functionRecord{
		Symbol: f.Symbol, Name: f.Name, Path: f.Path, Line: f.Line, Weight: f.Weight, Inclusive: f.Inclusive,
		ColdWeight: f.ColdWeight, Shared: f.Shared, Partial: f.Partial, Stale: f.Stale, Gone: f.Gone,
	}
	if f.HasEntries {
		r.Entries = &f.Entries
	}
	if withBase && f.Base != nil {
		r.Base, r.BaseEntries, r.Trend = &f.Base.Weight, f.Base.Count, f.Base.Trend
	}
	return r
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
