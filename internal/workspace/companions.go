package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/profile"
)

// sameRunGap is the most time between the profiles of one run. go test writes them all as it ends.
const sameRunGap = 3 * time.Second

// A companion is one of the pprof files that a run has written side by side, such as cpu.pprof and mem.pprof.
type companion struct {
	path    string
	metrics []string     // the default first
	file    *profileFile // until takeRead
}

// companionsOf returns the profiles of the newest offer's run, if it has several.
func (l *loader) companionsOf(offers []Offer) (run []companion) {
	offers = slices.DeleteFunc(slices.Clone(offers[:min(len(offers), maxOffersTried)]), func(o Offer) bool {
		newest := offers[0]
		return newest.Format != string(profile.Pprof) || o.Format != newest.Format ||
			filepath.Dir(o.Paths[0]) != filepath.Dir(newest.Paths[0]) || newest.Modified.Sub(o.Modified) > sameRunGap
	})
	if len(offers) < 2 {
		return nil
	}
	var program string
	for i, offer := range offers {
		file, err := l.readFinished(localFile(offer.Paths[0]), l.Settings.Binaries)
		if err != nil && i == 0 {
			return nil
		} else if err != nil {
			continue
		}
		c := companion{path: file.path, file: file}
		for _, series := range file.Series {
			c.metrics = append(c.metrics, series.Metric)
		}
		if i == 0 {
			program = programIn(file.Profile)
		}
		// A second profile of one kind is of an earlier run.
		if programIn(file.Profile) == program && !slices.ContainsFunc(run, func(other companion) bool { return slices.Equal(other.metrics, c.metrics) }) {
			run = append(run, c)
		}
	}
	return run
}

// An alreadyRead is a file that was read to find its companions. The first to ask for it gets that reading.
type alreadyRead struct {
	localFile
	file *profileFile
}

// takeRead returns the sources of an offer, with what has been read of them. It frees the rest of the run.
func takeRead(run []companion, offer Offer) []profileSource {
	sources := localFiles(offer.Paths)
	for i, c := range run {
		if c.path == offer.Paths[0] && c.file != nil {
			sources[0] = &alreadyRead{localFile(c.path), c.file}
		}
		run[i].file = nil
	}
	return sources
}

// programIn returns the path of a pprof profile's main binary, which is its first.
func programIn(p *profile.Profile) string {
	if len(p.Modules) == 0 {
		return ""
	}
	return p.Modules[0].Path
}

// inOrderOfTrial puts first the profile of a run that has the wanted metric, or else CPU time.
func inOrderOfTrial(offers []Offer, run []companion, wanted string) []Offer {
	for _, metric := range []string{wanted, "cpu"} {
		for _, c := range run {
			if slices.ContainsFunc(c.metrics, func(m string) bool { return strings.EqualFold(m, metric) }) {
				i := slices.IndexFunc(offers, func(o Offer) bool { return o.Paths[0] == c.path })
				return slices.Concat(offers[i:i+1], offers[:i], offers[i+1:])
			}
		}
	}
	return offers
}

// addCompanions offers the metrics of the other profiles of a run, if s is of that run.
func (s *Snapshot) addCompanions(run []companion) {
	if !slices.ContainsFunc(run, func(c companion) bool { return slices.Contains(s.Profiles, c.path) }) {
		return
	}
	for _, c := range run {
		s.companions = append(s.companions, c.path)
		for _, metric := range c.metrics {
			if !slices.Contains(s.Metrics, metric) {
				s.Metrics = append(slices.Clip(s.Metrics), metric)
			}
		}
	}
}
