package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/export"
)

type flameGraphParams struct {
	Folder uri.URI `json:"folder"` // a folder, or a file that belongs to it
}

// flameGraph answers hotlens/flameGraph. Its lines are those that were profiled, so that an edit does not outdate it.
func (s *server) flameGraph(ctx context.Context, p *flameGraphParams) (*export.FlameGraph, error) {
	f, ok := s.state().folderOf(pathOf(p.Folder))
	async(ctx)
	if !ok || f.shown == nil || f.shown.Profile == nil {
		return nil, nil
	}
	return export.NewFlameGraph(ctx, f.shown.Snapshot), nil
}

type locateParams struct {
	Folder uri.URI `json:"folder"`
	Path   string  `json:"path"`
	Line   int     `json:"line"`
}

// locate answers hotlens/locate: where a line of a flame graph is now.
func (s *server) locate(ctx context.Context, p *locateParams) (*protocol.Location, error) {
	state := s.state()
	async(ctx)
	f, ok := state.folderOf(pathOf(p.Folder))
	if !ok || f.shown == nil {
		return nil, nil
	}
	v := state.view(f.shown)
	line, _ := v.version(p.Path).edits.Line(p.Line)
	return v.location(heat.Position{Path: p.Path, Line: line}), nil
}
