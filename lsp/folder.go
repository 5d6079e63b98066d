package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A folder is a workspace folder. It is the observer of its own loads.
type folder struct {
	server *server
	root   string

	// Guarded by server.mu.
	pulled, settings section
	live             *workspace.Live // nil until its settings are known
	load             *load           // nil until the first load ends

	// For the loading goroutine alone, and after it has ended.
	progress *progress
	told     []problem.Problem // the failures shown since the last good load
}

// addFolder needs s.mu. The next configure starts the folder.
func (s *server) addFolder(root string) {
	if !filepath.IsAbs(root) {
		return
	}
	root = filepath.Clean(root)
	if !slices.ContainsFunc(s.folders, func(f *folder) bool { return f.root == root }) {
		s.folders = append(s.folders, &folder{server: s, root: root})
	}
}

// takeFolders removes folders from the server. The caller closes them.
func (s *server) takeFolders(match func(*folder) bool) (taken []*folder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folders = slices.DeleteFunc(s.folders, func(f *folder) bool {
		if match(f) {
			taken = append(taken, f)
		}
		return match(f)
	})
	return taken
}

// closeFolders does not wait long, as a load may be stuck on a slow disk.
func (s *server) closeFolders() {
	folders := s.takeFolders(func(*folder) bool { return true })
	s.spawnAndWait(2*time.Second, func() {
		for _, f := range folders {
			f.close()
		}
	})
}

func (f *folder) close() {
	if f.live != nil {
		f.live.Close()
	}
	f.endProgress()
}

func (s *server) didChangeWorkspaceFolders(p *protocol.DidChangeWorkspaceFoldersParams) {
	removed := s.takeFolders(func(f *folder) bool {
		return slices.ContainsFunc(p.Event.Removed, func(r protocol.WorkspaceFolder) bool { return pathOf(r.URI) == f.root })
	})
	s.mu.Lock()
	for _, added := range p.Event.Added {
		s.addFolder(pathOf(added.URI))
	}
	s.mu.Unlock()
	s.configure()
	if len(removed) > 0 {
		s.spawn(func() {
			for _, f := range removed {
				f.close()
			}
			s.announce()
		})
	}
}

// adopt makes a folder of the project around a file, for a client that named no folder.
func (s *server) adopt(path string) {
	root := projectOf(path)
	if root == filepath.Dir(root) {
		return // a whole disk is no project
	}
	s.mu.Lock()
	known := slices.ContainsFunc(s.folders, func(f *folder) bool { return fspath.Holds(f.root, path) })
	if !known {
		s.addFolder(root)
	}
	s.mu.Unlock()
	if !known {
		s.configure()
	}
}

// projectOf returns the nearest folder above path that looks like a project's root, or else path's own.
func projectOf(path string) string {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, marker := range []string{config.FileName, ".git"} {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	return filepath.Dir(path)
}

func (s *server) reload() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.folders {
		if f.live != nil {
			f.live.Reload()
		}
	}
	if len(s.folders) == 0 {
		s.spawn(s.announce)
	}
}
