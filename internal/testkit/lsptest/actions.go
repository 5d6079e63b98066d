package lsptest

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// The methods below take paths, and count lines from 1.

// URI returns the URI of a file.
func URI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// PathOf returns the path in a file's URI, or "" if it has none.
func PathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil {
		return ""
	}
	if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.FromSlash(strings.ToUpper(drive[:1]) + drive[1:])
	}
	return u.Path
}

// Capabilities returns those of an editor that can do everything.
func Capabilities() Object {
	refresh := Object{"refreshSupport": true}
	return Object{
		"textDocument": Object{
			"hover": Object{"contentFormat": []string{"markdown", "plaintext"}}, "codeLens": Object{}, "inlayHint": Object{},
			"documentSymbol": Object{"hierarchicalDocumentSymbolSupport": true},
		},
		"workspace": Object{"configuration": true, "workspaceFolders": true, "codeLens": refresh, "inlayHint": refresh},
		"window":    Object{"workDoneProgress": true, "showDocument": Object{"support": true}},
	}
}

// Initialize shakes hands.
func (e *Editor) Initialize(params Object) {
	e.t.Helper()
	e.Call("initialize", params, nil)
	e.Notify("initialized", Object{})
}

// OpenFolder shakes hands as an editor that can do everything, and waits for the first load.
func (e *Editor) OpenFolder(folder string, settings Object) Folder {
	e.t.Helper()
	e.SetFolderSettings(folder, settings)
	e.Initialize(Object{"capabilities": Capabilities(), "workspaceFolders": []Object{{"uri": URI(folder), "name": "test"}}})
	return e.AwaitLoad(func(Folder) bool { return true })
}

// Configure changes a folder's settings.
func (e *Editor) Configure(folder string, settings Object) {
	e.SetFolderSettings(folder, settings)
	e.Notify("workspace/didChangeConfiguration", Object{"settings": nil})
}

// A Folder is a folder's status.
type Folder struct {
	URI, State, Metric string
	Profiles, Baseline []string
	Total              uint64
	Placed, Stale      float64
	Warnings           []Problem
	Error              Problem
}

// A Problem is a warning or an error in a status.
type Problem struct{ Code, Message, Cure string }

// AwaitLoad waits for a load after which some folder is as wanted.
func (e *Editor) AwaitLoad(wanted func(Folder) bool) Folder {
	e.t.Helper()
	for {
		var status struct{ Folders []Folder }
		e.Await("hotlens/didReload", &status)
		for _, f := range status.Folders {
			if f.State != "loading" && wanted(f) {
				return f
			}
		}
	}
}

// Open opens a file as it is on disk, and returns its text.
func (e *Editor) Open(path string) string {
	e.t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		e.t.Fatal(err)
	}
	e.versions[path] = 1
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{"uri": URI(path), "languageId": "c", "version": 1, "text": string(data)}})
	return string(data)
}

// Close closes a file without saving it.
func (e *Editor) Close(path string) { e.Notify("textDocument/didClose", Document(path)) }

// Replace replaces the lines from first up to, but not including, end.
func (e *Editor) Replace(path string, first, end int, text string) {
	e.Change(path, Object{"range": Lines(first, end), "text": text})
}

// Change sends content changes as LSP spells them.
func (e *Editor) Change(path string, changes ...Object) {
	e.versions[path]++
	e.Notify("textDocument/didChange", Object{"textDocument": Object{"uri": URI(path), "version": e.versions[path]}, "contentChanges": changes})
}

// Document returns the params that name a file.
func Document(path string) Object { return Object{"textDocument": Object{"uri": URI(path)}} }

// At returns the params that name a place in a file.
func At(path string, line, character int) Object {
	params := Document(path)
	params["position"] = Object{"line": line - 1, "character": character}
	return params
}

// Lines returns the range from the start of one line to the start of another.
func Lines(first, end int) Object {
	return Object{"start": Object{"line": first - 1, "character": 0}, "end": Object{"line": end - 1, "character": 0}}
}

// A Position is LSP's: it counts lines from 0.
type Position struct{ Line, Character int }

// A Range is LSP's.
type Range struct{ Start, End Position }

// A Location is LSP's.
type Location struct {
	URI   string
	Range Range
}

// Hover returns the text of a hover, or "".
func (e *Editor) Hover(path string, line, character int) string {
	e.t.Helper()
	var hover struct{ Contents struct{ Value string } }
	e.Call("textDocument/hover", At(path, line, character), &hover)
	return hover.Contents.Value
}

// Hints returns the labels of a file's inlay hints, by line.
func (e *Editor) Hints(path string) map[int]string {
	e.t.Helper()
	var hints []struct {
		Position Position
		Label    string
	}
	params := Document(path)
	params["range"] = Lines(1, 1<<30)
	e.Call("textDocument/inlayHint", params, &hints)
	labels := map[int]string{}
	for _, hint := range hints {
		labels[hint.Position.Line+1] += hint.Label
	}
	return labels
}

// A Command is what a code lens shows and does.
type Command struct {
	Title     string `json:"title"`
	Command   string `json:"command"`
	Arguments []any  `json:"arguments"`
}

// Lenses returns a file's code lenses, by line.
func (e *Editor) Lenses(path string) map[int]Command {
	e.t.Helper()
	var lenses []struct {
		Range   Range
		Command Command
	}
	e.Call("textDocument/codeLens", Document(path), &lenses)
	commands := map[int]Command{}
	for _, lens := range lenses {
		commands[lens.Range.Start.Line+1] = lens.Command
	}
	return commands
}

// Definition returns where go-to-definition leads, or "" and 0.
func (e *Editor) Definition(path string, line, character int) (string, int) {
	e.t.Helper()
	var targets []Location
	e.Call("textDocument/definition", At(path, line, character), &targets)
	if len(targets) == 0 {
		return "", 0
	}
	return PathOf(targets[0].URI), targets[0].Range.Start.Line + 1
}

// A LineHeat is a line in the answer to hotlens/heat.
type LineHeat struct {
	Line, Level  int
	State, Label string
	Count        uint64
	Derived      bool
	Change       struct{ Trend, Label string }
}

// Heat returns a file's heat, by line. It must fit the version that is open.
func (e *Editor) Heat(path string) map[int]LineHeat {
	e.t.Helper()
	var heat struct {
		Version *int
		Lines   []LineHeat
	}
	e.Call("hotlens/heat", Document(path), &heat)
	if heat.Version != nil && *heat.Version != e.versions[path] {
		e.t.Fatalf("the heat of %s is for version %d, not %d", path, *heat.Version, e.versions[path])
	}
	lines := map[int]LineHeat{}
	for _, l := range heat.Lines {
		lines[l.Line+1] = l
	}
	return lines
}
