package export

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// maxFrames bounds a flame graph at about 5 MB of JSON, which a browser reads in a fraction of a second.
const maxFrames = 200_000

// A FlameGraph is a top-down call tree, ready to be sent as JSON. docs/protocol.md describes it.
type FlameGraph struct {
	Title     string     `json:"title"`
	Notes     []string   `json:"notes"`
	Scale     scale      `json:"scale"`
	Functions []function `json:"functions"`
	Lines     []line     `json:"lines"`
	Frames    frames     `json:"frames"`
	Truncated bool       `json:"truncated"`
}

type scale struct {
	Step  float64  `json:"step"`
	Units []string `json:"units"`
}

type function struct {
	Name     string `json:"name"`
	FullName string `json:"fullName"`
	Module   string `json:"module,omitempty"`
	Own      bool   `json:"own,omitzero"`
}

// A line is numbered as in the snapshot's heat.
type line struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Label string `json:"label"`
	Text  string `json:"text,omitempty"`
}

// frames has a list for each field, which takes a quarter of the room of an object for each frame.
type frames struct {
	Function   []int    `json:"function"`
	Depth      []int    `json:"depth"`
	Weight     []uint64 `json:"weight"`
	Self       []uint64 `json:"self"`
	Line       []int    `json:"line"`
	LineWeight []uint64 `json:"lineWeight"`
	Flags      []int    `json:"flags"`
}

const (
	flagInlined = 1 << iota
	flagStale
)

// NewFlameGraph returns the flame graph of a snapshot that has a Profile. If ctx ends, it is incomplete.
func NewFlameGraph(ctx context.Context, s *workspace.Snapshot) *FlameGraph {
	return newFlameGraph(ctx, s, maxFrames)
}

func newFlameGraph(ctx context.Context, s *workspace.Snapshot, limit int) *FlameGraph {
	root, whole := calltree.Heaviest(ctx, profileOf(s), limit, func(f *symbolized.Frame) bool {
		return f.IsOwn || !s.Heat.HasOwn() && f.Line != 0
	})
	b := graphBuilder{
		FlameGraph: &FlameGraph{Title: title(s), Notes: notes(s), Lines: []line{}, Truncated: !whole},
		snapshot:   s, functions: map[*symbolized.Function]int{}, lines: map[heat.Position]int{},
	}
	b.Scale.Step, b.Scale.Units = wording.Scale(s.Heat.Metric.Unit)
	if !whole {
		b.Notes = append(b.Notes, fmt.Sprintf("Only the %s heaviest frames are here. A filter narrows the profile.", wording.Digits(uint64(limit))))
	}
	b.add(root, 0)
	return b.FlameGraph
}

type graphBuilder struct {
	*FlameGraph
	snapshot  *workspace.Snapshot
	functions map[*symbolized.Function]int
	lines     map[heat.Position]int
}

func (b *graphBuilder) add(n *calltree.Branch, depth int) {
	flags := 0
	if n.Inlined {
		flags |= flagInlined
	}
	if n.Stale {
		flags |= flagStale
	}
	f := &b.Frames
	f.Function, f.Depth, f.Flags = append(f.Function, b.function(n.Function)), append(f.Depth, depth), append(f.Flags, flags)
	f.Weight, f.Self = append(f.Weight, n.Total), append(f.Self, n.Self)
	f.Line, f.LineWeight = append(f.Line, b.line(n.Responsible)), append(f.LineWeight, n.Responsible.Weight)
	for _, child := range n.Children {
		b.add(child, depth+1)
	}
}

func (b *graphBuilder) function(f *symbolized.Function) int {
	if i, ok := b.functions[f]; ok {
		return i
	}
	record := function{Name: "all", FullName: "all"}
	if f != nil {
		record = function{Name: wording.Plain(nameOf(f, symname.Short)), FullName: wording.Plain(nameOf(f, symname.Demangle)), Own: f.IsOwn}
		if f.Module != "" && f.Symbol != "" {
			record.Module = wording.Plain(filepath.Base(f.Module))
		}
	}
	b.functions[f], b.Functions = len(b.Functions), append(b.Functions, record)
	return b.functions[f]
}

func (b *graphBuilder) line(c calltree.Call) int {
	at := heat.Position{Path: c.Path, Line: c.Line}
	if at.Line == 0 {
		return -1
	}
	if _, ok := b.lines[at]; !ok {
		b.lines[at], b.Lines = len(b.Lines), append(b.Lines, newLine(b.snapshot, at))
	}
	return b.lines[at]
}

func newLine(s *workspace.Snapshot, at heat.Position) line {
	l := line{Path: at.Path, Line: at.Line, Label: fmt.Sprintf("%s:%d", wording.Plain(wording.Relative(s.Root, at.Path)), at.Line)}
	if f := s.Heat.Files[at.Path]; f != nil && f.Source != nil {
		const maxExcerpt = 200 // characters; generated code has lines of megabytes
		l.Text = wording.Plain(fmt.Sprintf("%.*s", maxExcerpt, strings.Join(strings.Fields(f.Source.Line(at.Line)), " ")))
	}
	return l
}
