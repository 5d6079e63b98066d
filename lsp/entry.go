package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/profile"
)

// An entry is the part of a text profile under the cursor, traced to the current source.
type entry struct {
	*requestView
	wording.Entry
	span protocol.Range
}

// entryAt returns nil if there is no entry. It may have to load the profile, and lets other messages pass meanwhile.
func (s *server) entryAt(ctx context.Context, state sessionState, p protocol.TextDocumentPositionParams) (*entry, error) {
	path := pathOf(p.TextDocument.URI)
	t := state.profileText(path)
	if t == nil {
		return nil, nil
	}
	found, ok := profile.EntryAt(t.String(), offsetOf(t, p.Position))
	if !ok {
		return nil, nil
	}
	l, err := s.loadOf(ctx, state, path)
	if err != nil {
		return nil, err
	}
	e := &entry{state.view(l), wording.Entry{Name: displayName(found), Count: found.Count}, spanOf(t, found)}
	profiled, ok := l.Place(found.Place)
	if !ok {
		if failure := failureOf(l.Snapshot); failure != nil {
			e.Why = withCure(*failure)
		}
		return e, nil
	}
	e.At, _ = e.edits().Position(profiled)
	if e.At.Line == 0 {
		return e, nil
	}
	e.Text = e.textAt(e.At)
	if file := l.File(profiled.Path); file != nil && file.Line(profiled.Line) != nil {
		e.Counts = e.edits().Line(file.Line(profiled.Line))
	}
	return e, nil
}

// profileText returns the text of an open file, or of a profile on disk; else nil.
func (state sessionState) profileText(path string) *linemap.Text {
	if d := state.documents[path]; d != nil {
		return d.text
	}
	head, _ := regular.ReadHead(path, make([]byte, profile.HeadSize)) // what cannot be read is no profile
	if _, ok := profile.Detect(head); !ok {
		return nil
	}
	content, err := regular.ReadString(path, maxMessageSize)
	if err != nil {
		return nil
	}
	return linemap.New(content)
}

func displayName(e profile.Entry) string { return symname.Demangle(e.Name) }

func spanOf(t *linemap.Text, e profile.Entry) protocol.Range {
	return protocol.Range{Start: positionOf(t, e.Start), End: positionOf(t, e.End)}
}

// definition leads from a profile to source. In a source file it answers nothing, and leaves that to the language's own server.
func (s *server) definition(ctx context.Context, p *protocol.DefinitionParams) (any, error) {
	e, err := s.entryAt(ctx, s.state(), p.TextDocumentPositionParams)
	if e == nil {
		return nil, err
	}
	if target := e.location(e.At); target != nil {
		return []protocol.Location{*target}, nil
	}
	return nil, nil
}
