package lsp

import (
	"bytes"
	"reflect"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// editorSettings are those that hold for every folder.
type editorSettings struct {
	initial, pushed section
	round           int // counts calls of configure, so that a late answer is ignored
}

// A section is settings from one source, and what was wrong with them.
type section struct {
	config.Settings
	problems []problem.Problem
}

func readSection(raw []byte) section {
	settings, problems := config.FromJSON(raw)
	return section{settings, problems}
}

func (s section) over(base section) section {
	merged := section{s.Over(base.Settings), slices.Clone(base.problems)}
	for _, p := range s.problems {
		if !slices.Contains(merged.problems, p) {
			merged.problems = append(merged.problems, p)
		}
	}
	return merged
}

func (s *server) registerForSettings() {
	if s.client.registerSettings {
		registration := protocol.Registration{ID: "hotlens.settings", Method: "workspace/didChangeConfiguration"}
		s.spawn(func() {
			s.callIgnoringResult("client/registerCapability", &protocol.RegistrationParams{Registrations: []protocol.Registration{registration}})
		})
	}
}

func (s *server) didChangeConfiguration(p *protocol.DidChangeConfigurationParams) {
	pushed := readSection(p.Settings)
	if !bytes.Contains(p.Settings, []byte(`"hotlens"`)) && reflect.ValueOf(pushed.Settings).IsZero() {
		pushed.problems = nil // these are other servers' settings
	}
	s.mu.Lock()
	s.settings.pushed = pushed
	s.mu.Unlock()
	s.configure()
}

// configure gives each folder its settings, which starts those that are new.
func (s *server) configure() {
	s.mu.Lock()
	s.settings.round++
	round, folders := s.settings.round, slices.Clone(s.folders)
	s.mu.Unlock()
	if !s.client.hasSettings || len(folders) == 0 {
		s.applySettings(round, nil)
		return
	}
	s.spawn(func() {
		// If the client is slow to answer, load without its settings, and again once they come.
		fallback := time.AfterFunc(time.Second, func() { s.applySettings(round, nil) })
		defer fallback.Stop()
		s.applySettings(round, s.pullSettings(folders))
	})
}

func (s *server) pullSettings(folders []*folder) map[*folder]section {
	var params protocol.ConfigurationParams
	for _, f := range folders {
		params.Items = append(params.Items, protocol.ConfigurationItem{ScopeURI: new(uri.File(f.root)), Section: new("hotlens")})
	}
	var answers []protocol.LSPAny
	if err := s.call("workspace/configuration", &params, &answers); err != nil || len(answers) != len(folders) {
		return nil
	}
	pulled := map[*folder]section{}
	for i, f := range folders {
		pulled[f] = readSection(answers[i])
	}
	return pulled
}

func (s *server) applySettings(round int, pulled map[*folder]section) {
	var newProblems []problem.Problem
	s.mu.Lock()
	for _, f := range s.folders {
		if round != s.settings.round {
			break
		}
		if own, ok := pulled[f]; ok {
			f.pulled = own
		}
		before := f.settings
		f.settings = f.pulled.over(s.settings.pushed.over(s.settings.initial))
		for _, p := range f.settings.problems {
			if !slices.Contains(before.problems, p) && !slices.Contains(newProblems, p) {
				newProblems = append(newProblems, p)
			}
		}
		if f.live == nil {
			f.live = workspace.Watch(s.lifetime, s.request(f.root, f.chosenSettings()), f)
		} else {
			f.live.Configure(f.chosenSettings())
		}
		if !reflect.DeepEqual(before.View, f.settings.View) {
			s.spawn(f.showSelection)
		}
	}
	s.mu.Unlock()
	for _, p := range newProblems {
		s.warn(p)
	}
}

func (s *server) request(root string, settings config.Settings) workspace.Request {
	return workspace.Request{Root: root, Settings: settings, CacheDir: s.options.CacheDir}
}
