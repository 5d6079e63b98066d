package lsp

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A sessionState is the folders and the open documents at one moment.
// A request takes one at its start, so that later edits and loads cannot affect its answer.
type sessionState struct {
	folders   []folderState
	documents map[string]*document
}

type folderState struct {
	root     string
	settings config.Settings // the editor's
	shown    *shownSnapshot  // nil before the first load
}

func (s *server) state() sessionState {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := sessionState{documents: maps.Clone(s.documents)}
	for _, f := range s.folders {
		state.folders = append(state.folders, folderState{f.root, f.settings.Settings, f.shown})
	}
	return state
}

// nearest returns the folders, first those that hold path, from the innermost out.
func (state sessionState) nearest(path string) []folderState {
	depth := func(f folderState) int {
		if fspath.Holds(f.root, path) {
			return len(f.root)
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(state.folders), func(a, b folderState) int { return cmp.Compare(depth(b), depth(a)) })
}

// folderOf returns the folder that a file or a root belongs to: the nearest that has counts for it, or else the nearest.
func (state sessionState) folderOf(path string) (folderState, bool) {
	folders := state.nearest(path)
	if len(folders) == 0 {
		return folderState{}, false
	}
	return folders[max(slices.IndexFunc(folders, func(f folderState) bool { return f.hasCounts(path) }), 0)], true
}

func (f folderState) hasCounts(path string) bool {
	return f.shown != nil && f.shown.loaded.File(path) != nil
}

// only returns the folder that u belongs to, or all folders if u is empty.
func (state sessionState) only(u uri.URI) []folderState {
	if f, ok := state.folderOf(pathOf(u)); ok && u != "" {
		return []folderState{f}
	}
	return state.folders
}

// A shownSnapshot is a snapshot as the user sees it, with the latest known version of each file that was asked about.
type shownSnapshot struct {
	*workspace.Snapshot
	loaded   *workspace.Snapshot // before the selection was applied
	baseline string              // the one that was chosen
	versions sync.Map            // path to *fileVersion
	listings keptListings
}
