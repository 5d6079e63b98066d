package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// missedOptimizations lists what the compiler failed to do on the hottest lines. Each cure is given once.
func (p *page) missedOptimizations(s *workspace.Snapshot, rows int) {
	if s.Remarks == nil || len(s.Remarks.Lines) == 0 {
		return
	}
	type missed struct {
		*heat.Line
		heat.Remark
	}
	h := s.Heat
	var all []missed
	for _, l := range h.WithCost(heat.Own).RankedLines(0) {
		for _, r := range l.CurrentRemarks() {
			if !r.Passed && !r.OnHottest {
				all = append(all, missed{l, r})
			}
		}
	}
	cured := map[string]bool{}
	for _, m := range top(p, "What the compiler missed", all, rows) {
		if cured[m.Cure] {
			m.Cure = ""
		}
		cured[m.Cure] = true
		p.shareWithCure(h.Share(h.LineCost(m.Line)), p.position(m.Position)+gap+m.Message, m.Cure)
	}
}

// remarkNotes returns the notes to put under a line of source, which may be nil.
func (p *page) remarkNotes(l *heat.Line, indent string) (notes []cell) {
	const sourceMargin = 45 // about the columns that the counts take
	limit := 0
	if p.style.Width > 0 {
		limit = max(p.style.Width-sourceMargin-len(indent), minWrapWidth)
	}
	for _, r := range slices.DeleteFunc(slices.Clone(l.CurrentRemarks()), func(r heat.Remark) bool { return r.OnFirst }) {
		lead, look := "! ", caution
		if r.Passed {
			lead, look = "✓ ", good
		}
		for _, line := range wrap(wording.Remark(r), limit) {
			notes, lead = append(notes, cell{indent + lead + line, look}), "  "
		}
	}
	return notes
}

// remarkRecords says which optimization records were found, or how to get some.
func (p *page) remarkRecords(s *workspace.Snapshot) {
	found := s.Remarks
	if found == nil {
		return
	}
	p.heading("The compiler's remarks")
	say := func(text, cure string) {
		p.paragraph(cell{text: indent}, cell{text: text})
		p.cure(indent, cure)
	}
	if found.Records == 0 {
		say("No optimization records were found. They tell why a hot line is slow.", remarkFlags(s.Heat))
		return
	}
	say(fmt.Sprintf("%s found, with remarks on %s.", wording.Plural(found.Records, "optimization record"), wording.Plural(len(found.Lines), "hot line")), "")
	if len(found.Outdated) > 0 {
		say("Of another build, and so not used: "+p.paths(found.Outdated)+".", "")
	}
	if len(found.Lines) == 0 {
		p.cure(indent, remarkFlags(s.Heat))
	}
	if found.Unread > 0 {
		say(wording.Plural(found.Unread, "record")+" went unread, since the others reach the limit on size.", "Give the flag only to the files that are hot.")
	}
}

// remarkFlags says how to get records for the languages of the user's hot lines.
func remarkFlags(h *heat.Heat) string {
	const hottest = 20 // lines; enough to meet each language that matters
	var cures []string
	for _, l := range h.WithCost(heat.Own).RankedLines(hottest) {
		cure := "Build with -fsave-optimization-record, in clang or gcc; under LTO, link with it too."
		switch filepath.Ext(l.Path) {
		case ".rs":
			cure = `Build with RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Cremark=all -Zremark-dir=$PWD/target/remarks -Ccodegen-units=1", and profile that build.`
		case ".go":
			cure = `Build with -gcflags="./...=-json=0,$(mktemp -d)", and keep the binary. The folder must be new, since a cached build writes nothing.`
		}
		if !slices.Contains(cures, cure) {
			cures = append(cures, cure)
		}
	}
	return strings.Join(cures, " ")
}
