package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

type status struct {
	Folders []folderStatus `json:"folders"`
}

type folderStatus struct {
	URI       uri.URI           `json:"uri"`
	Project   string            `json:"project"`
	Cost      heat.Cost         `json:"cost,omitempty"`
	Selection selection         `json:"selection,omitzero"`
	Summary   *summary          `json:"summary,omitzero"`
	State     string            `json:"state"`
	Profiles  []string          `json:"profiles"`
	Baseline  []string          `json:"baseline,omitempty"`
	Comparing bool              `json:"comparing,omitzero"` // a baseline is asked for, whether or not it could be loaded
	Offers    []offer           `json:"offers"`
	Metric    string            `json:"metric,omitempty"`
	Basis     symbolized.Basis  `json:"basis,omitempty"`
	Unit      string            `json:"unit,omitempty"`
	Metrics   []string          `json:"metrics"`
	Total     uint64            `json:"total"`
	Placed    float64           `json:"placed"`
	Stale     float64           `json:"stale"`
	Modules   []module          `json:"modules"`
	Warnings  []problem.Problem `json:"warnings"`
	Messages  []string          `json:"messages,omitempty"`
	Error     *problem.Problem  `json:"error,omitzero"`
}

type offer struct {
	Paths    []string `json:"paths"`
	Format   string   `json:"format"`
	Modified string   `json:"modified"`
}

type module struct {
	Path    string           `json:"path"`
	BuildID string           `json:"buildId,omitempty"`
	Status  workspace.Status `json:"status"`
}

func (s *server) status() status {
	var all status
	var shown []*shownSnapshot
	s.mu.Lock()
	for _, f := range s.folders {
		one := folderStatus{URI: uri.File(f.root), Project: filepath.Base(f.root), Selection: s.selections[f.root], Warnings: slices.Clone(f.settings.problems)}
		for _, p := range f.settings.problems {
			one.Messages = append(one.Messages, wording.Label(withCure(p)))
		}
		if f.shown == nil || f.live.Loading() || f.live.Snapshot() != f.shown.loaded {
			one.State = "loading"
		}
		all.Folders, shown = append(all.Folders, one), append(shown, f.shown)
	}
	s.mu.Unlock()

	// The rest goes through all the lines and looks at files, and every request needs s.mu.
	state, withProfiles := s.state(), 0
	for i := range all.Folders {
		f := &all.Folders[i]
		if loading := f.State; shown[i] != nil {
			f.describe(shown[i].Snapshot)
			f.State = cmp.Or(loading, f.State)
		}
		withProfiles += min(len(f.Profiles), 1)
	}
	for i := range all.Folders {
		if f := &all.Folders[i]; shown[i] != nil {
			f.Summary = f.summarize(state.view(shown[i]), withProfiles > 1)
		}
	}
	return all
}

// followEdit sends the status once typing pauses, if an edit has changed how much of the counts is stale.
func (s *server) followEdit() {
	const pause = 300 * time.Millisecond
	edit := s.edits.Add(1)
	time.AfterFunc(pause, func() {
		defer func() { s.logPanic(recover()) }()
		if s.edits.Load() == edit && s.lifetime.Err() == nil {
			if now := s.status(); now.warnings() != s.sentWarnings.Swap(now.warnings()) {
				s.notify("hotlens/didChangeStatus", now)
			}
		}
	})
}

func (s status) warnings() (all string) {
	for _, f := range s.Folders {
		if f.Summary != nil {
			all += f.Summary.Warning
		}
	}
	return all
}

func (f *folderStatus) describe(snapshot *workspace.Snapshot) {
	switch failure := snapshot.Failure; {
	case failure == nil:
		f.State = "ready"
	case failure.Code == workspace.CodeBeingWritten:
		f.State = "loading"
	case failure.Code == workspace.CodeNoProfile && snapshot.Heat == nil:
		f.State = "empty"
	default:
		f.State, f.Error = "failed", failure
	}
	if failure := failureOf(snapshot); failure != nil {
		f.Messages = append(f.Messages, wording.Label(withCure(*failure)))
	}
	f.Comparing = snapshot.Settings.Baseline != "" && snapshot.Settings.Baseline != config.NoBaseline
	f.Profiles, f.Baseline, f.Metrics = snapshot.Profiles, snapshot.Baseline, snapshot.Metrics
	f.Warnings = append(f.Warnings, snapshot.Warnings...)
	for _, o := range snapshot.Offers {
		f.Offers = append(f.Offers, offer{o.Paths, o.Format, o.Modified.UTC().Format(time.RFC3339)})
	}
	for _, m := range snapshot.Modules {
		f.Modules = append(f.Modules, module{m.Path, m.BuildID, m.Status})
	}
	if h := snapshot.Heat; h != nil {
		f.Metric, f.Basis, f.Unit, f.Total = h.Metric.Name, h.Metric.Basis, h.Metric.Unit, h.Total
		f.Cost = h.Cost
		f.Placed, f.Stale = h.Share(saturate.Sub(h.Total, h.UnattributedTotal())), h.Share(h.StaleWeight())
	}
}

type doctorReport struct {
	Text string `json:"text"`
}

func (s *server) doctor() (doctorReport, error) {
	var out strings.Builder
	folders := s.state().folders
	if len(folders) == 0 {
		out.WriteString("No folder is open. Open the one that holds your profile, or a file in it.\n")
	}
	for i, f := range folders {
		if i > 0 {
			out.WriteString("\n")
		}
		if f.shown == nil {
			fmt.Fprintf(&out, "%s is still loading.\n", wording.Plain(f.root))
		} else if err := report.Doctor(&out, f.shown.Snapshot, report.Style{}); err != nil {
			return doctorReport{}, err
		}
	}
	return doctorReport{out.String()}, nil
}
