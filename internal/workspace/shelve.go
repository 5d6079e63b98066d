package workspace

import (
	"cmp"

	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/profile"
)

// defaultPlacesAtOnce is how many places, over all the profiles of a sum, stay in memory with their
// records: about 100 MB. A build with an instrumented compiler leaves a profile for each of thousands of runs.
const defaultPlacesAtOnce = 400_000

// shelve keeps of a profile only what it takes to choose a metric.
func (f *profileFile) shelve() {
	kept := &profile.Profile{Format: f.Format, Warnings: f.Warnings}
	for _, s := range f.Series {
		kept.Series = append(kept.Series, &profile.Series{Metric: s.Metric, Basis: s.Basis, Unit: s.Unit})
	}
	f.Profile, f.shelved = kept, true
}

// recordingOf returns the records of a profile's chosen series.
func (a *attempt) recordingOf(file *profileFile) (*attribute.Recording, error) {
	p := file.Profile
	if file.shelved {
		again, err := a.readProfile(file.path)
		if err := cmp.Or(a.checkUnchanged([]string{file.path}), err); err != nil {
			return nil, err
		}
		p, again.Lines = again.Profile, nil // the way from its entries to source would take as much memory again
	}
	return attribute.NewRecording(file.path, p, p.Series[file.series]), nil
}
