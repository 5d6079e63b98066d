package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/config"
	"github.com/hotlens/hotlens/internal/problem"
	"github.com/hotlens/hotlens/internal/workspace"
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
	known := slices.ContainsFunc(s.folders, func(f *folder) bool { return within(f.root, path) })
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

func within(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative)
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

// Progress implements workspace.Observer.
func (f *folder) Progress(step workspace.Progress) {
	if !f.server.client.progress {
		return
	}
	if f.progress == nil {
		f.progress = f.server.beginProgress(step)
	} else {
		f.progress.report(step)
	}
}

func (f *folder) endProgress() {
	if f.progress != nil {
		f.progress.end()
		f.progress = nil
	}
}

// Loaded implements workspace.Observer.
func (f *folder) Loaded(snapshot *workspace.Snapshot) {
	s := f.server
	defer func() { s.logPanic(recover()) }()
	s.mu.Lock()
	f.load = newLoad(snapshot)
	s.mu.Unlock()
	if snapshot.Partial {
		s.refresh()
		return
	}
	f.endProgress()
	if !snapshot.Transient() {
		f.tell(failureOf(snapshot))
	}
	s.announce()
}

// tell shows a failure, unless it has been shown since the last good load.
func (f *folder) tell(failure *problem.Problem) {
	if failure == nil {
		f.told = nil
	} else if !slices.Contains(f.told, *failure) {
		f.told = append(f.told, *failure)
		f.server.show(protocol.MessageTypeWarning, sentence(*failure))
	}
}

const noProfile = "no-profile"

// failureOf returns why a load that had a profile put no count on any line, or nil.
func failureOf(snapshot *workspace.Snapshot) *problem.Problem {
	if failure := snapshot.Obstacle(); failure != nil && failure.Code != noProfile {
		return failure
	}
	return nil
}

// announce tells the client that the counts have changed.
func (s *server) announce() {
	s.refresh()
	s.notify("hotlens/didReload", s.status())
}

func (s *server) refresh() {
	s.publishDiagnostics()
	if s.client.refreshLenses {
		s.ask("workspace/codeLens/refresh", nil)
	}
	if s.client.refreshHints {
		s.ask("workspace/inlayHint/refresh", nil)
	}
}
