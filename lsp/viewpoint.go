package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A version is a file as it is now: in the editor, or else on disk.
type version struct {
	real     string
	document *document // nil if the file is not open
	stamp    regular.Stamp
	text     *linemap.Text // nil if the file cannot be read, or has no Source to compare with
	edits    *linemap.Map  // from the text that the heat refers to
}

// A viewpoint sees a load from a scene. It serves one request, for which each file has one version.
type viewpoint struct {
	*load
	documents map[string]*document
	seen      map[string]*version
}

func (sc scene) view(l *load) *viewpoint {
	return &viewpoint{load: l, documents: sc.documents, seen: map[string]*version{}}
}

func (v *viewpoint) edits() heat.Edits {
	return func(path string) *linemap.Map { return v.version(path).edits }
}

func (v *viewpoint) version(path string) *version {
	if now := v.seen[path]; now != nil {
		return now
	}
	return v.versionIn(path, nil)
}

// versionIn takes the file from d, or if that is nil from wherever it is.
func (v *viewpoint) versionIn(path string, d *document) *version {
	stored, _ := v.versions.Load(path)
	last, _ := stored.(*version)
	now := &version{document: d}
	if last != nil {
		now.real = last.real
	} else {
		now.real = fspath.Real(path)
	}
	if d == nil {
		now.document = v.opened(path, now.real)
	}
	if now.document == nil {
		now.stamp = regular.StampOf(path)
	}
	if last != nil && last.document == now.document && last.stamp == now.stamp {
		now = last
	} else {
		now.compare(path, v.sourceOf(path))
		v.versions.Store(path, now)
	}
	v.seen[path] = now
	return now
}

func (v *viewpoint) sourceOf(path string) *linemap.Text {
	if v.Heat == nil || v.Heat.Files[path] == nil {
		return nil
	}
	return v.Heat.Files[path].Source
}

func (v *viewpoint) opened(path, real string) *document {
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

func (now *version) compare(path string, source *linemap.Text) {
	if now.document != nil {
		now.text = now.document.text
	} else if source != nil {
		content, err := regular.ReadString(path, linemap.MaxSize)
		switch {
		case err != nil:
		case content == source.String():
			now.text = source
		default:
			now.text = linemap.New(content)
		}
	}
	now.edits = linemap.NewMap(source, now.text)
}

// uri returns the name by which the editor can open a file, or "" if it is not there.
func (v *viewpoint) uri(path string) uri.URI {
	switch now := v.version(path); {
	case now.document != nil:
		return uri.File(now.document.path)
	case now.stamp != regular.Stamp{}:
		return uri.File(path)
	}
	return ""
}

// location returns the start of the code at a current position, or nil if the editor cannot go there.
func (v *viewpoint) location(at heat.Position) *protocol.Location {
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
func (v *viewpoint) textAt(at heat.Position) string {
	if t := v.version(at.Path).text; t != nil {
		return t.Line(at.Line)
	}
	return ""
}
