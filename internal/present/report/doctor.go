package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Doctor writes what a load found, what matches, and what to do about the rest.
func Doctor(w io.Writer, s *workspace.Snapshot, st Style) error {
	p := newPage(w, st, s.Root)
	p.warnings = s.Warnings
	p.field("Folder", cell{s.Root, strong})
	if len(s.Profiles) > 0 {
		p.field("Profile", cell{text: p.paths(s.Profiles)})
	}
	if len(s.Baseline) > 0 {
		p.field("Baseline", cell{text: p.paths(s.Baseline)})
	}
	if s.Heat != nil {
		p.metric(s)
		p.filter(s)
		p.total(s.Heat)
	}
	p.offers(s)
	p.modules(s.Modules)
	if s.Heat != nil {
		p.checkedSources(s)
		p.unattributed(s.Heat, 0)
		p.missingSources(s)
		p.remarkRecords(s)
	}
	p.diagnosis(s)
	return p.finish()
}

func (p *page) offers(s *workspace.Snapshot) {
	if len(s.Offers) == 0 {
		return
	}
	p.heading("Profiles found, newest first")
	t := newTable(column{}, column{layout: truncateStart}, column{}, column{})
	for _, offer := range s.Offers {
		var use cell
		if offerIsIn(offer, s.Profiles) {
			use = cell{"in use", good}
		} else if offerIsIn(offer, s.Baseline) {
			use = cell{"baseline", good}
		}
		t.add(use, cell{text: p.paths(offer.Paths)}, cell{offer.Format, faint}, cell{offer.Modified.Format(time.DateTime), faint})
	}
	p.table(t)
	if len(otherOffers(s)) > 0 && len(s.Offers) > 1 {
		p.note("To use another, name it on the command line or in the profiles setting.")
	}
}

func (p *page) modules(modules []workspace.Module) {
	if len(modules) > 0 {
		p.heading("Binaries")
	}
	for _, m := range modules {
		label := cell{fmt.Sprintf("%s%-10s%s", indent, m.Status, gap), bad}
		details := p.relatedFiles(m)
		switch m.Status {
		case workspace.Verified:
			label.style = good
		case workspace.Assumed:
			label.style = caution
		}
		if m.Evidence != "" {
			details = append(details, string(m.Evidence))
		}
		if m.BuildID != "" {
			details = append(details, "build ID "+m.BuildID)
		}
		p.paragraph(label, cell{text: p.modulePath(m)})
		for _, detail := range details {
			p.paragraph(cell{text: strings.Repeat(" ", len(label.text))}, cell{detail, faint})
		}
	}
}

func (p *page) missingSources(s *workspace.Snapshot) {
	if len(s.Missing) > 0 {
		p.heading("Sources not found")
	}
	for _, group := range groupBy(s.Missing, func(m workspace.MissingSource) string { return cmp.Or(m.System, m.Cure) }) {
		if group[0].System != "" {
			p.missingSystemSources(s.Heat, group)
			continue
		}
		last := group[len(group)-1]
		for _, m := range group[:len(group)-1] {
			p.shareWithCure(s.Heat.Share(m.Weight), p.path(m.Path), "")
		}
		p.shareWithCure(s.Heat.Share(last.Weight), p.path(last.Path), last.Cure)
	}
}

// missingSystemSources sums up the missing sources of one system binary or toolchain: the C library alone has dozens in any profile.
func (p *page) missingSystemSources(h *heat.Heat, group []workspace.MissingSource) {
	var weight uint64
	for _, m := range group {
		saturate.Grow(&weight, m.Weight)
	}
	what := fmt.Sprintf("%s of %s, such as %s", wording.Plural(len(group), "file"), group[0].System, filepath.Base(group[0].Path))
	cure := "To see those lines, unpack the source of its package in this folder, or name it in sourceMap."
	if isToolchain := !filepath.IsAbs(group[0].System); isToolchain {
		byCure := groupBy(group, func(m workspace.MissingSource) string { return m.Cure })
		cure = slices.MaxFunc(byCure, func(a, b []workspace.MissingSource) int { return len(a) - len(b) })[0].Cure
	}
	p.shareWithCure(h.Share(weight), what, cure)
}

func (p *page) diagnosis(s *workspace.Snapshot) {
	listed := map[string]bool{}
	for _, m := range s.Missing {
		listed[m.Path] = s.Heat != nil
	}
	warnings := slices.DeleteFunc(slices.Clone(s.Warnings), func(w problem.Problem) bool { return listed[w.Path] })
	if s.Failure == nil && len(warnings) == 0 {
		// Few machines have the sources of the system's libraries, and the user's lines do not need them.
		if !slices.ContainsFunc(s.Missing, func(m workspace.MissingSource) bool { return m.System == "" }) {
			p.emit("")
			p.paragraph(cell{}, cell{"No problems found.", good})
		}
		return
	}
	p.heading("Problems")
	if s.Failure != nil {
		p.problems(cell{indent + "error:   ", bad}, *s.Failure)
		if s.Heat != nil {
			p.note("The counts above are those of the last load that worked.")
		}
	}
	p.problems(cell{indent + "warning: ", caution}, warnings...)
}
