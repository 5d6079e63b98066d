package lsp

import (
	"cmp"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A fileVersion is a file as it is now: in the editor, or else on disk.
type fileVersion struct {
	real     string
	document *document // nil if the file is not open
	stamp    regular.Stamp
	text     *linemap.Text // nil if the file cannot be read, or has no Source to compare with
	edits    *linemap.Map  // from the text that the heat refers to
}

// A requestView joins a snapshot with the open documents, for one request.
// It looks at each file once, so the whole answer fits one version of that file.
type requestView struct {
	*shownSnapshot
	Heat      *heat.Heat // the snapshot's, under the cost that the request asks for
	documents map[string]*document
	seen      map[string]*fileVersion
}

func (state sessionState) view(l *shownSnapshot) *requestView {
	return &requestView{shownSnapshot: l, Heat: l.Heat, documents: state.documents, seen: map[string]*fileVersion{}}
}

// A costParam is the optional cost of hotlens/heat and hotlens/hotspots.
type costParam string

func (c costParam) check() error {
	if _, err := heat.ParseCost(string(c)); err != nil && c != "selected" {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%v", err)
	}
	return nil
}

// useCost switches to a request's cost. With none it is self cost, the only one that the first clients knew.
func (v *requestView) useCost(c costParam) {
	if cost, err := heat.ParseCost(string(c)); err == nil {
		v.Heat = v.Heat.WithCost(cmp.Or(cost, heat.Self))
	}
}

func (v *requestView) edits() heat.Edits {
	return func(path string) *linemap.Map { return v.version(path).edits }
}

func (v *requestView) version(path string) *fileVersion {
	if current := v.seen[path]; current != nil {
		return current
	}
	return v.versionIn(path, nil)
}

// versionIn takes the file's text from d. If d is nil, it takes it from any open document of that file, or else from disk.
func (v *requestView) versionIn(path string, d *document) *fileVersion {
	stored, _ := v.versions.Load(path)
	last, _ := stored.(*fileVersion)
	current := &fileVersion{document: d}
	if last != nil {
		current.real = last.real
	} else {
		current.real = fspath.Real(path)
	}
	if d == nil {
		current.document = v.opened(path, current.real)
	}
	if current.document == nil {
		current.stamp = regular.StampOf(path)
	}
	if last != nil && last.document == current.document && last.stamp == current.stamp {
		current = last
	} else {
		current.compare(path, v.sourceOf(path))
		v.versions.Store(path, current)
	}
	v.seen[path] = current
	return current
}

func (v *requestView) sourceOf(path string) *linemap.Text {
	if v.Heat == nil || v.Heat.Files[path] == nil {
		return nil
	}
	return v.Heat.Files[path].Source
}

func (v *requestView) opened(path, real string) *document {
	if d := v.documents[path]; d != nil {
		return d
	}
	for _, d := range v.documents {
		if d.real == real {
			return d
		}
	}
	return nil
}

func (current *fileVersion) compare(path string, source *linemap.Text) {
	if current.document != nil {
		current.text = current.document.text
	} else if source != nil {
		content, err := regular.ReadString(path, linemap.MaxSize)
		switch {
		case err != nil:
		case content == source.String() && strings.Count(content, "\r") == strings.Count(content, "\r\n"): // editors end a line at any lone CR
			current.text = source
		default:
			current.text = linemap.New(content)
		}
	}
	current.edits = linemap.NewMap(source, current.text)
}

// uri returns the name by which the editor can open a file, or "" if it is not there.
func (v *requestView) uri(path string) uri.URI {
	switch current := v.version(path); {
	case current.document != nil:
		return uri.File(current.document.path)
	case current.stamp != regular.Stamp{}:
		return uri.File(path)
	}
	return ""
}

// location returns the start of the code at a current position, or nil if the editor cannot go there.
func (v *requestView) location(at heat.Position) *protocol.Location {
	if at.Line < 1 || v.uri(at.Path) == "" {
		return nil
	}
	start := protocol.Position{Line: uint32(at.Line - 1)}
	if t := v.version(at.Path).text; t != nil {
		start = codeRange(t, at.Line).Start
	}
	return &protocol.Location{URI: v.uri(at.Path), Range: protocol.Range{Start: start, End: start}}
}

// textAt returns the line at a current position, or "".
func (v *requestView) textAt(at heat.Position) string {
	if t := v.version(at.Path).text; t != nil {
		return t.Line(at.Line)
	}
	return ""
}
