package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// overview says where the numbers come from.
func (p *page) overview(s *workspace.Snapshot) {
	p.warnings = s.Warnings
	p.field("Profile", cell{p.paths(s.Profiles), strong})
	if others := otherOffers(s); len(others) > 0 {
		p.field("", cell{"also here: " + p.paths(others) + "; name one to use it", faint})
	}
	// The C library may have more samples, but the binary to name is the one with the user's code.
	modules := slices.Clone(s.Modules)
	slices.SortStableFunc(modules, func(a, b workspace.Module) int { return order.TrueFirst(!a.System, !b.System) })
	if len(modules) > 0 {
		p.field("Binary", p.describeModule(modules[0]))
	}
	if len(modules) > 1 {
		var names []string
		for _, m := range modules[1:] {
			names = append(names, filepath.Base(p.modulePath(m)))
		}
		p.field("", cell{"with " + p.paths(names) + "; hotlens doctor has the details", faint})
	}
	p.metric(s)
	p.pairing(s)
	p.filter(s)
}

func (p *page) describeModule(m workspace.Module) cell {
	status, look := string(m.Status), normal
	switch m.Status {
	case workspace.Assumed:
		status += " from its name and shape"
	case workspace.Mismatched, workspace.Missing:
		look = bad
	}
	details := strings.Join(append([]string{status}, p.relatedFiles(m)...), "; ")
	return cell{fmt.Sprintf("%s (%s)", p.modulePath(m), details), look}
}

// otherOffers returns one path for each discovered profile that is not in use.
func otherOffers(s *workspace.Snapshot) []string {
	var paths []string
	for _, offer := range s.Offers {
		isPaired := s.Heat != nil && s.Heat.Pairing != nil && slices.Contains(offer.Paths, s.Heat.Pairing.Profile)
		if len(offer.Paths) > 0 && !isPaired && !offerIsIn(offer, s.Profiles) && !offerIsIn(offer, s.Baseline) {
			paths = append(paths, offer.Paths[0])
		}
	}
	return paths
}

func offerIsIn(offer workspace.Offer, paths []string) bool {
	return slices.ContainsFunc(offer.Paths, func(path string) bool { return slices.Contains(paths, path) })
}

func (p *page) modulePath(m workspace.Module) string {
	return cmp.Or(p.path(m.Path), "the profiled binary")
}

// relatedFiles names the other files that a module's lines come from.
func (p *page) relatedFiles(m workspace.Module) []string {
	var phrases []string
	if m.Input != "" {
		phrases = append(phrases, "made by BOLT from "+p.path(m.Input))
	}
	if m.Debug != "" {
		phrases = append(phrases, "debug info in "+p.path(m.Debug))
	}
	return phrases
}

func (p *page) metric(s *workspace.Snapshot) {
	p.field("Metric", cell{text: describeMetric(s.Heat)})
	others := slices.DeleteFunc(slices.Clone(s.Metrics), func(name string) bool { return name == s.Heat.Metric.Name })
	if len(others) > 0 {
		p.field("", cell{"also recorded: " + strings.Join(others, ", ") + "; choose with --metric", faint})
	}
}

// filter says which samples the page is about, or else which threads there are to choose from.
func (p *page) filter(s *workspace.Snapshot) {
	const maxNamed = 3 // about what fits on one line
	if !s.Filter.IsZero() {
		p.field("Filter", cell{s.Filter.String() + "; the total and the shares are of these samples only", caution})
		return
	}
	h := s.Heat
	names := groupBy(h.Threads, func(t heat.Thread) string { return t.Name })
	if len(names) < 2 {
		return
	}
	weight := func(threads []heat.Thread) (sum uint64) {
		for _, t := range threads {
			saturate.Grow(&sum, t.Weight)
		}
		return sum
	}
	slices.SortStableFunc(names, func(a, b []heat.Thread) int { return cmp.Compare(weight(b), weight(a)) })
	var phrases []string
	for _, threads := range names[:min(len(names), maxNamed)] {
		phrases = append(phrases, threads[0].Name+" "+wording.Percent(h.Share(weight(threads))))
	}
	if len(names) > maxNamed {
		phrases = append(phrases, wording.Plural(len(names)-maxNamed, "other name"))
	}
	p.field("Threads", cell{text: strings.Join(phrases, ", ") + "; choose with --thread"})
}

func describeMetric(h *heat.Heat) string {
	m := h.Metric
	if method := wording.Method(m); method != "" {
		return m.Name + ", " + method
	}
	switch m.Basis {
	case symbolized.Counted:
		return m.Name + ", counted by instrumentation"
	case symbolized.Samples:
		if h.Samples == 0 {
			return m.Name + ", sampled"
		}
		return m.Name + ", from " + wording.Plural(h.Samples, "sample")
	}
	source := ", from branch records"
	if m.Basis == symbolized.Probes {
		source = ", from pseudo-probes"
	}
	if m.Event != "" {
		return m.Name + source + " sampled on " + m.Event + "; counts are relative"
	}
	return m.Name + source + "; relative if they were sampled"
}

func (p *page) total(h *heat.Heat) {
	total, placed, where := weightText(h.Metric, h.Total), saturate.Sub(h.Total, h.UnattributedTotal()), "source lines"
	if h.Elapsed > 0 && h.Metric.Unit == "nanoseconds" {
		total += " in " + wording.Short(uint64(h.Elapsed), "nanoseconds") + " by the clock"
	}
	if h.Cost == heat.Own {
		placed, where = saturate.Sub(h.Total, h.NotOwn), "your lines"
	}
	p.field("Total", cell{text: fmt.Sprintf("%s, %s of it on %s", total, wording.Percent(h.Share(placed)), where)})
	p.staleShare(h)
}

func (p *page) staleShare(h *heat.Heat) {
	if stale := h.StaleCost(); stale > 0 {
		p.field("Stale", cell{wording.Percent(h.Share(stale)) + " was counted in another version of the code", caution})
	}
}

func weightText(m symbolized.Metric, weight uint64) string {
	if m.Basis == symbolized.Branches || m.Basis == symbolized.Probes {
		return "a weight of " + wording.Short(weight, m.Unit)
	}
	return wording.Short(weight, m.Unit) + " " + wording.WeightName(m)
}

// minShareForCure is the share above which a report prints a cure. Nearly every profile has less on no line.
const minShareForCure = 0.01

// unattributed lists what is on no line and why, with a cure for each share above cureAbove.
func (p *page) unattributed(h *heat.Heat, cureAbove float64) {
	for i, reason := range h.Reasons() {
		if i == 0 {
			p.heading("On no line")
		}
		meaning, cure := reason.Explain()
		share := h.Share(h.Unattributed[reason])
		// A warning knows the binary, and so has the better cure.
		if share <= cureAbove || slices.ContainsFunc(p.warnings, func(w problem.Problem) bool { return w.Code == string(reason) }) {
			cure = ""
		}
		p.shareWithCure(share, meaning, cure)
	}
}

func (p *page) shareWithCure(share float64, what, cure string) {
	label := fmt.Sprintf("%s%6s%s", indent, wording.Percent(share), gap)
	p.paragraph(cell{text: label}, cell{text: what})
	p.cure(label, cure)
}
