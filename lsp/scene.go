package lsp

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A scene is the folders and the open documents at one moment. A request takes one and keeps to it.
type scene struct {
	folders   []folderState
	documents map[string]*document
}

type folderState struct {
	root     string
	settings config.Settings // the editor's
	load     *load           // nil before the first load
}

func (s *server) scene() scene {
	s.mu.Lock()
	defer s.mu.Unlock()
	sc := scene{documents: maps.Clone(s.documents)}
	for _, f := range s.folders {
		sc.folders = append(sc.folders, folderState{f.root, f.settings.Settings, f.load})
	}
	return sc
}

// nearest returns the folders, first those that hold path, from the innermost out.
func (sc scene) nearest(path string) []folderState {
	depth := func(f folderState) int {
		if fspath.Holds(f.root, path) {
			return len(f.root)
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(sc.folders), func(a, b folderState) int { return cmp.Compare(depth(b), depth(a)) })
}

// A load is a snapshot, and the latest known version of each file that was asked about.
type load struct {
	*workspace.Snapshot
	versions sync.Map // path to *version
}
