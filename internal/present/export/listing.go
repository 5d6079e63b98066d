package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

const (
	rankedLines = 100
	// maxSourceBytes keeps the page of a large project small enough to send to a colleague.
	maxSourceBytes = 8 << 20
)

// A listing is the part of the page below the flame graph.
type listing struct {
	Title   string       `json:"title"`
	Columns []string     `json:"columns"`
	Hottest []rankedLine `json:"hottest"`
	Files   []sourceFile `json:"files"`
}

type rankedLine struct {
	line
	Share string `json:"share"`
}

type sourceFile struct {
	Path   string      `json:"path"`
	Label  string      `json:"label"`
	Text   []string    `json:"text"`
	Counts []lineCount `json:"counts"`
}

type lineCount struct {
	Line  int      `json:"line"`
	Level int      `json:"level"`
	Cells []string `json:"cells"` // one for each of the listing's Columns
}

func newListing(s *workspace.Snapshot) listing {
	h := s.Heat
	l := listing{Title: fmt.Sprintf("Hottest lines, by %s cost", h.Cost), Hottest: []rankedLine{}, Files: []sourceFile{}}
	for _, cost := range costsOf(h) {
		l.Columns = append(l.Columns, string(cost))
	}
	if h.Metric.Basis != symbolized.Samples {
		l.Columns = append(l.Columns, h.Metric.Name)
	}

	var paths []string // those of the ranked lines come first, so that they are the last to be left out
	for _, ranked := range h.RankedLines(rankedLines) {
		l.Hottest = append(l.Hottest, rankedLine{newLine(s, ranked.Position), share(h, h.Cost, ranked)})
		paths = append(paths, ranked.Path)
	}
	for _, f := range slices.SortedFunc(maps.Values(h.Files), heaviestFileFirst) {
		if f.IsOwn || !h.HasOwn() {
			paths = append(paths, f.Path)
		}
	}
	room, seen := maxSourceBytes, map[string]bool{}
	for _, path := range paths {
		if f := h.Files[path]; !seen[path] && f.Source != nil && len(f.Source.String()) <= room {
			room, seen[path] = room-len(f.Source.String()), true
			l.Files = append(l.Files, newSourceFile(s, f))
		}
	}
	return l
}

func heaviestFileFirst(a, b *heat.File) int {
	return cmp.Or(cmp.Compare(b.Own(), a.Own()), cmp.Compare(b.Weight(), a.Weight()), strings.Compare(a.Path, b.Path))
}

// costsOf returns the costs that the profile has.
func costsOf(h *heat.Heat) (costs []heat.Cost) {
	if h.HasOwn() {
		costs = append(costs, heat.Own)
	}
	costs = append(costs, heat.Self)
	if h.Metric.Basis == symbolized.Samples {
		costs = append(costs, heat.Inclusive)
	}
	return costs
}

func share(h *heat.Heat, cost heat.Cost, l *heat.Line) string {
	if cost.OfLine(l) == 0 {
		return ""
	}
	return wording.MarkedShare(h.WithCost(cost), cost.OfLine(l), l.Stale)
}

func newSourceFile(s *workspace.Snapshot, f *heat.File) sourceFile {
	h := s.Heat
	file := sourceFile{Path: f.Path, Label: wording.Plain(wording.Relative(s.Root, f.Path)), Text: []string{}, Counts: []lineCount{}}
	for n := 1; n <= f.Source.Len(); n++ {
		parts := strings.Split(f.Source.Line(n), "\t")
		for i := range parts {
			parts[i] = wording.Plain(parts[i])
		}
		file.Text = append(file.Text, strings.Join(parts, "\t"))
	}
	for i, l := range slices.Concat(f.Lines, f.Uncounted) {
		count := lineCount{Line: l.Line}
		if !l.Stale {
			count.Level = h.Level(h.LineCost(l))
		}
		for _, cost := range costsOf(h) {
			count.Cells = append(count.Cells, share(h, cost, l))
		}
		if counted := i < len(f.Lines); counted && !l.Gone && h.Metric.Basis != symbolized.Samples {
			count.Cells = append(count.Cells, wording.MarkedCount(h, l))
		}
		file.Counts = append(file.Counts, count)
	}
	return file
}
