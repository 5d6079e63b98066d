package workspace

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/profile"
)

// maxPartnersTried is small, since each costs a load.
const maxPartnersTried = 2

// addTimings puts exact counts beside sampled time, or the other way round, if there is such a profile of the same build.
func (l *loader) addTimings(s *Snapshot) {
	if s.Heat.TimeUnit() == "" && !s.Heat.IsExact() {
		return
	}
	quiet := *l
	quiet.Preview = nil
	for _, paths := range s.partners() {
		other, err := quiet.loadProfiles(localFiles(paths), l.Settings.Binaries, "")
		if err != nil || !heat.CanPair(s.Heat, other.Heat) {
			continue
		}
		isLeftOut := func(w problem.Problem) bool {
			return w.Code == codeNotMerged && slices.Contains(other.Profiles, w.Path)
		}
		if isSameBuild(s.builds, other.builds) {
			s.Heat, s.Inputs = s.Heat.PairedWith(other.Heat, other.Profiles[0]), append(s.Inputs, other.Inputs...)
			s.Warnings = slices.DeleteFunc(s.Warnings, isLeftOut)
			return
		}
		if i := slices.IndexFunc(s.Warnings, isLeftOut); i >= 0 {
			s.Warnings[i].Cure = "Load it by itself. To see time beside counts, record both with one build."
		}
	}
}

// partners returns the profiles that may pair with those of s: the ones that were named with them
// and could not be added, or else the newest that were found. A search pairs only with callgrind's counts,
// since it would take a load to tell whether those of BOLT are exact.
func (s *Snapshot) partners() (partners [][]string) {
	var named []string
	for _, w := range s.otherMetrics {
		if w.Code == codeNotMerged && filepath.IsAbs(w.Path) {
			named = append(named, w.Path)
		}
	}
	if len(named) > 0 {
		return [][]string{named}
	}
	wanted := []profile.Format{profile.Callgrind}
	if s.Heat.IsExact() {
		if s.Heat.Metric.Method == "" {
			return nil
		}
		wanted = []profile.Format{profile.Pprof, profile.PerfData, profile.PerfScript, profile.Samply}
	}
	for _, offer := range s.Offers {
		if slices.Contains(wanted, profile.Format(offer.Format)) && len(partners) < maxPartnersTried {
			partners = append(partners, offer.Paths)
		}
	}
	return partners
}

// A ranBuild is a binary of the user's that a profile was recorded on.
type ranBuild struct {
	path, id string
	doubtful bool // the profile may be of another build at that path
}

// buildsOf returns the builds that the counts were recorded on, by file name.
func buildsOf(c counts) map[string]ranBuild {
	builds := map[string]ranBuild{}
	first := c.profiles.files[0]
	for _, path := range slices.Sorted(maps.Keys(first.SourceBuildIDs)) {
		id := first.SourceBuildIDs[path]
		builds[filepath.Base(path)] = ranBuild{path: path, id: id, doubtful: id == ""}
	}
	for _, m := range c.modules {
		if m.System {
			delete(builds, filepath.Base(m.Path))
		} else if m.Status != Missing {
			// A changed constant leaves the shape of the code as it was, so without a build ID a later file is in doubt.
			unproven := m.Status == Assumed && regular.StampOf(m.Path).Time().After(first.modified)
			builds[filepath.Base(m.Path)] = ranBuild{m.Path, m.BuildID, unproven || m.Status == Mismatched || m.Evidence == provenance.SameCode}
		}
	}
	return builds
}

// isSameBuild reports whether two runs have a binary in common, and differ in none that both have.
func isSameBuild(a, b map[string]ranBuild) (common bool) {
	for name, x := range a {
		y, ok := b[name]
		if !ok {
			continue
		}
		same := discover.SameBuildID(x.id, y.id) || x.id == "" && y.id == "" && x.path == y.path
		if common = true; !same || x.doubtful || y.doubtful {
			return false
		}
	}
	return common
}
