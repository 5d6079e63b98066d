package lsp

import (
	"cmp"
	"context"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/disasm"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

type assemblyParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Line         *int                            `json:"line"`
	Function     string                          `json:"function"` // from an earlier answer
	Syntax       disasm.Syntax                   `json:"syntax"`
}

type assemblyResult struct {
	Choices *optionList `json:"choices,omitzero"`
	Problem string      `json:"problem,omitempty"`

	Function string        `json:"function,omitempty"`
	Title    string        `json:"title,omitempty"`
	Rows     []assemblyRow `json:"rows"`
	Files    []uri.URI     `json:"files"`
	Start    int           `json:"start"`
}

type assemblyRow struct {
	Text    string       `json:"text"`
	Note    string       `json:"note,omitempty"`
	Heading bool         `json:"heading,omitzero"`
	Level   int          `json:"level,omitzero"`
	Share   float64      `json:"share,omitzero"`
	Sources []sourceLine `json:"sources,omitempty"`
}

type sourceLine struct {
	File int `json:"file"` // an index in Files
	Line int `json:"line"`
}

// listAssembly answers hotlens/assembly.
func (s *server) listAssembly(ctx context.Context, p *assemblyParams) (*assemblyResult, error) {
	if p.Syntax = cmp.Or(p.Syntax, disasm.Intel); p.Syntax != disasm.Intel && p.Syntax != disasm.ATT {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the syntax is intel or att, not %q", p.Syntax)
	}
	if p.Line == nil && p.Function == "" {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "hotlens/assembly needs a line or a function")
	}
	state := s.state()
	async(ctx)
	result, err := s.assemblyOf(ctx, state, p)
	if err != nil {
		result = &assemblyResult{Problem: wording.Plain(withCure(problem.From(err))), Function: p.Function}
		for _, row := range report.ProblemRows(result.Problem) {
			result.Rows = append(result.Rows, assemblyRow{Text: row.Text})
		}
	}
	return result, nil
}

func (s *server) assemblyOf(ctx context.Context, state sessionState, p *assemblyParams) (*assemblyResult, error) {
	f, ok := state.folderOf(pathOf(p.TextDocument.URI))
	if !ok || f.shown == nil || f.shown.Profile == nil {
		return nil, problem.Problem{Message: "no profile is loaded"}
	}
	request, kept := s.request(f.root, f.shown.Settings), &f.shown.listings
	code, err := kept.code(ctx, f.shown.Snapshot, request)
	if err != nil {
		return nil, err
	}
	path, line := state.profiledLine(p)
	var copies []assembly.Copy
	if p.Function == "" {
		copies = assembly.AtLine(code.Profile, path, line)
	} else {
		copies = assembly.WithID(code.Profile, p.Function)
	}
	switch {
	case len(copies) == 0 && code != f.shown.Snapshot && len(assembly.AtLine(f.shown.Profile, path, line)) > 0:
		return nil, problem.Problem{Message: "the profiled code of this line is in no binary here", Cure: "Profile it again, or name the profiled binary in the setting binaries."}
	case len(copies) == 0 && p.Function == "":
		return nil, problem.Problem{Message: "the profile has no code at this line", Cure: "Choose a line that has a count."}
	case len(copies) == 0:
		return nil, problem.Problem{Message: "the profile no longer has this function", Cure: "Open the assembly again from a line that has a count."}
	case len(copies) > 1 && p.Function == "":
		return &assemblyResult{Choices: choicesOf(code, copies)}, nil
	}
	listing, err := kept.list(ctx, request, copies[0], p.Syntax)
	if err != nil {
		return nil, err
	}
	result := state.view(f.shown).assemblyResult(code, listing, listing.Hottest(path, line))
	result.Function = copies[0].ID(code.Profile)
	return result, nil
}

// profiledLine returns the request's line as it was profiled, or 0. A new line stands for the one above it.
func (state sessionState) profiledLine(p *assemblyParams) (path string, line int) {
	src := state.source(p.TextDocument.URI)
	if src == nil || p.Line == nil {
		return "", 0
	}
	for n := min(*p.Line+1, src.current.text.Len()); n > 0 && line == 0; n-- {
		line = src.current.edits.Origin(n)
	}
	return src.file.Path, line
}

func choicesOf(code *workspace.Snapshot, copies []assembly.Copy) *optionList {
	p, copies := code.Profile, copies[:min(len(copies), maxOptions)]
	var names []string
	for _, c := range copies {
		names = append(names, p.Symbols[c.Symbols[0]].Function.Name)
	}
	choices := &optionList{Prompt: "Show this line's assembly in"}
	for i, label := range symname.Distinct(names) {
		main := p.Symbols[copies[i].Symbols[0]]
		origin := filepath.Base(cmp.Or(assembly.DeclaredIn(main), p.ModuleOf(main)))
		choices.Options = append(choices.Options, option{
			Value: copies[i].ID(p), Label: wording.Plain(label),
			Detail: wording.Plain(cmp.Or(wording.Percent(code.Heat.Share(copies[i].Weight)), "0%") + " · " + origin),
		})
	}
	return choices
}

// assemblyResult words a listing in the current lines of its sources. The view starts at the instruction with an index.
func (v *requestView) assemblyResult(code *workspace.Snapshot, profiled *assembly.Listing, start int) *assemblyResult {
	listing := profiled.Clone()
	listing.Follow(func(path string, _ *linemap.Text) *linemap.Text { return v.version(path).text })
	const maxTitle = 40 // it names a tab
	result := &assemblyResult{Title: wording.Plain(wording.CutMiddle(symname.Short(listing.Symbol), maxTitle))}
	files := map[string]int{} // -1 for one that the editor cannot open
	fileOf := func(path string) int {
		if _, ok := files[path]; !ok {
			if files[path] = -1; v.uri(path) != "" {
				files[path], result.Files = len(result.Files), append(result.Files, v.uri(path))
			}
		}
		return files[path]
	}
	for i, r := range report.AssemblyRows(code, listing) {
		row := assemblyRow{Text: r.Text, Note: r.Note, Heading: r.Heading}
		if in := r.Instruction; in != nil {
			for _, frame := range ownFirst(in.Frames) {
				if frame.Line > 0 && fileOf(frame.Path) >= 0 {
					row.Sources = append(row.Sources, sourceLine{fileOf(frame.Path), frame.Line - 1})
				}
			}
			if !r.IsSource {
				row.Level, row.Share = code.Heat.Level(in.Cost()), code.Heat.Share(in.Cost())
			}
			if !r.IsSource && in == &listing.Instructions[start] {
				result.Start = i
			}
		}
		result.Rows = append(result.Rows, row)
	}
	return result
}

func ownFirst(frames []symbolized.Frame) []symbolized.Frame {
	var own, others []symbolized.Frame
	for _, frame := range frames {
		if frame.IsOwn {
			own = append(own, frame)
		} else {
			others = append(others, frame)
		}
	}
	return append(own, others...)
}
