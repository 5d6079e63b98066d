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
	Cost     string   `json:"cost,omitempty"`
	Thread   *string  `json:"thread,omitzero"`
	Process  *string  `json:"process,omitzero"`
	Label    *string  `json:"label,omitzero"`
	Time     *string  `json:"time,omitzero"`
	Focus    *string  `json:"focus,omitzero"`
}

// query returns the cost and filter of the settings, with the selection laid over them.
func (sel selection) query(settings config.Settings) (workspace.Query, error) {
	v := &settings.View
	v.Cost = cmp.Or(sel.Cost, v.Cost)
	v.Thread, v.Process = *cmp.Or(sel.Thread, &v.Thread), *cmp.Or(sel.Process, &v.Process)
	v.Time, v.Focus = *cmp.Or(sel.Time, &v.Time), *cmp.Or(sel.Focus, &v.Focus)
	if sel.Label != nil {
		v.Label = slices.DeleteFunc([]string{*sel.Label}, func(label string) bool { return label == "" })
	}
	return workspace.QueryOf(settings)
}

type selectParams struct {
	Folder    uri.URI         `json:"folder"`    // a folder, or a file that belongs to it
	Selection protocol.LSPAny `json:"selection"` // only the choices that change
}

// amended returns a copy with the choices in a JSON object, where null takes a choice back.
func (sel selection) amended(choices []byte) (amended selection, err error) {
	before, err := protocol.Marshal(sel) // decoding into sel would write through its pointers
	err = errors.Join(err, decode(before, &amended), decode(choices, &amended))
	if err == nil {
		_, err = amended.query(config.Settings{})
	}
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
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%v", err)
	}
	async(ctx)
	f.showSelection()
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

// chosenSettings returns what to load: the selection laid over the editor's settings, less
// the cost and filters, which take no load. It needs server.mu.
func (f *folder) chosenSettings() config.Settings {
	sel := f.server.selections[f.root]
	chosen := config.Settings{Profiles: sel.Profiles, Metric: sel.Metric}
	if sel.Baseline != nil {
		chosen.Baseline = cmp.Or(*sel.Baseline, config.NoBaseline)
	}
	chosen = chosen.Over(f.settings.Settings)
	chosen.View = config.View{}
	return chosen
}

func (f *folder) showSelection() {
	if f.applySelection() != nil {
		f.server.announce()
	}
}

// applySelection makes what the folder shows from its latest load, and reads no file.
// It returns that, or nil before the first load.
func (f *folder) applySelection() *workspace.Snapshot {
	s := f.server
	f.showing.Lock()
	defer f.showing.Unlock()
	s.mu.Lock()
	loaded, before, sel, settings, baseline := f.loaded, f.shown, s.selections[f.root], f.settings.Settings, f.chosenSettings().Baseline
	s.mu.Unlock()
	if loaded == nil {
		return nil
	}
	query, _ := sel.query(settings.Over(loaded.Settings)) // each part was checked when it was read
	var shown *workspace.Snapshot
	if before != nil && before.loaded == loaded && before.baseline == baseline {
		shown = before.Query(query) // which need not filter again for a change of cost
	} else {
		shown = loaded.WithBaseline(baseline).Query(query)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	shown = shown.WithRemarks(f.remarks.of(loaded))
	f.shown = &shownSnapshot{Snapshot: shown, loaded: loaded, baseline: baseline}
	return shown
}
