package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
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
	live             *workspace.Live     // nil until its settings are known
	loaded           *workspace.Snapshot // nil until the first load ends
	shown            *shownSnapshot      // loaded, as the selection asks to see it
	remarks          folderRemarks

	showing sync.Mutex // held while shown is made, so that the latest selection is applied last

	// For the loading goroutine alone, and after it has ended.
	progress *progress
	reported []problem.Problem // the failures shown since the last good load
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
// A file that a folder holds, or has counts for, brings none of its own.
func (s *server) adopt(path string) {
	if f, ok := s.state().folderOf(path); ok && (fspath.Holds(f.root, path) || f.hasCounts(path)) {
		return
	}
	if root := rootOf(path); root != filepath.Dir(root) { // a whole disk is no project
		s.mu.Lock()
		s.addFolder(root)
		s.mu.Unlock()
		s.configure()
	}
}

// rootOf returns the root of the project around a file: the nearest folder with a settings file, or else
// with a repository. Without either, it is the working directory if the file is below that, or the file's own folder.
func rootOf(path string) string {
	for _, marker := range []string{config.FileName, ".git"} {
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	home, _ := os.UserHomeDir() // an editor that is started from a menu works there, or in the disk's root
	if dir, err := os.Getwd(); err == nil && dir != home && dir != filepath.Dir(dir) && fspath.Holds(dir, path) {
		return dir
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
