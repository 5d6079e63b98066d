package lsp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A selection is what the user has chosen to see in a folder. Each choice wins over
// the setting of the same name. Nil leaves it to that setting, and "" chooses none.
type selection struct {
	Profiles []string `json:"profiles,omitempty"`
	Metric   string   `json:"metric,omitempty"`
	Baseline *string  `json:"baseline,omitzero"`
}

type selectParams struct {
	Folder    uri.URI         `json:"folder"`    // a folder, or a file that belongs to it
	Selection protocol.LSPAny `json:"selection"` // only the choices that change
}

// amended returns a copy with the choices in a JSON object, where null takes a choice back.
func (sel selection) amended(choices []byte) (amended selection, err error) {
	before, err := protocol.Marshal(sel) // decoding into sel would write through its pointers
	err = errors.Join(err, decode(before, &amended), decode(choices, &amended))
	return amended, err
}

// restoreSelections takes the selections that the client has saved from an earlier run. It needs s.mu.
func (s *server) restoreSelections(initializationOptions []byte) {
	var options struct {
		Selections []selectParams `json:"selections"`
	}
	_ = decode(initializationOptions, &options) // options of another shape are reported as settings
	for _, saved := range options.Selections {
		if sel, err := (selection{}).amended(saved.Selection); err == nil {
			s.selections[pathOf(saved.Folder)] = sel
		}
	}
}

// choose answers hotlens/select.
func (s *server) choose(ctx context.Context, p *selectParams) (*status, error) {
	f, err := s.amendSelection(p)
	if err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "hotlens/select: %v", err)
	}
	jsonrpc2.Async(ctx)
	if f.applySelection() != nil {
		s.announce()
	}
	return new(s.status()), nil
}

// amendSelection also starts a load, if the selection names something that is not loaded.
func (s *server) amendSelection(p *selectParams) (*folder, error) {
	target, _ := s.state().folderOf(pathOf(p.Folder))
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.folders, func(f *folder) bool { return f.root == target.root })
	if i < 0 {
		return nil, errors.New("no folder is open")
	}
	f := s.folders[i]
	sel, err := s.selections[f.root].amended(p.Selection)
	if err != nil {
		return nil, err
	}
	s.selections[f.root] = sel
	if f.live != nil {
		f.live.Choose(f.chosenSettings())
	}
	return f, nil
}

// chosenSettings lays the selection over the editor's settings. It needs server.mu.
func (f *folder) chosenSettings() config.Settings {
	sel := f.server.selections[f.root]
	chosen := config.Settings{Profiles: sel.Profiles, Metric: sel.Metric}
	if sel.Baseline != nil {
		chosen.Baseline = cmp.Or(*sel.Baseline, config.NoBaseline)
	}
	return chosen.Over(f.settings.Settings)
}

// applySelection makes what the folder shows from its latest load, and reads no file.
// It returns that, or nil before the first load.
func (f *folder) applySelection() *workspace.Snapshot {
	s := f.server
	f.showing.Lock()
	defer f.showing.Unlock()
	s.mu.Lock()
	loaded, settings := f.loaded, f.chosenSettings()
	s.mu.Unlock()
	if loaded == nil {
		return nil
	}
	shown := loaded.WithBaseline(settings.Baseline)
	s.mu.Lock()
	defer s.mu.Unlock()
	f.shown = &shownSnapshot{Snapshot: shown, loaded: loaded}
	return shown
}
