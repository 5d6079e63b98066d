package workspace

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
)

// maxOffersTried bounds the work in a folder full of profiles that have lost their binaries.
const maxOffersTried = 8

func (l *loader) offers() []Offer {
	var offers []Offer
	for _, found := range l.finder.Profiles() {
		offers = append(offers, Offer{Paths: found.Paths, Format: string(found.Format), Modified: found.Modified})
	}
	return offers
}

// loadNewest loads the newest profile that puts counts on lines. If none does,
// it returns the outcome of loading the newest.
func (l *loader) loadNewest() (*Snapshot, error) {
	l.progress(0, 0, "Looking for profiles")
	offers := l.offers()
	if err := l.checkShown(offers); err != nil {
		return &Snapshot{Offers: offers}, err
	}
	newest, newestErr := &Snapshot{}, l.noProfile()
	var skipped []problem.Problem
	run := l.companionsOf(offers)
	tried := inOrderOfTrial(offers[:min(len(offers), maxOffersTried)], run, l.Settings.Metric)
	for i, offer := range tried {
		if offer.isCoverage() && !tried[0].isCoverage() {
			break // what is wrong with a profile matters more
		}
		if newestErr == nil && offer.Paths[0] == tried[0].Paths[0]+".old" {
			continue // the user has just replaced it, and wants to know what is wrong with the new one
		}
		s, err := l.loadProfiles(takeRead(run, offer), l.Settings.Binaries, l.Settings.Metric)
		if i == 0 {
			newest, newestErr = s, err
		}
		// A profile that is being written again, or whose binary is being
		// built again, must not give way to an older one meanwhile.
		shown := l.previous.placesLines() && slices.Contains(l.previous.Profiles, offer.Paths[0])
		awaited := l.previous.placesLines() && err != nil && problem.From(err).Code == CodeBeingWritten
		if err == nil && s.placesLines() || shown || awaited || isCancelled(err) {
			s.Offers = offers
			s.addCompanions(run)
			s.Warnings = append(skipped, s.Warnings...)
			return s, err
		}
		skipped = append(skipped, skippedProfile(offer.Paths[0], s, err))
	}
	newest.Offers = offers
	return newest, newestErr
}

// checkShown fails if a profile that is being shown has been emptied or
// overwritten since the newest on offer was written. A search no longer finds it.
func (l *loader) checkShown(offers []Offer) error {
	for _, path := range l.previous.Profiles {
		stamp := regular.StampOf(path)
		if stamp.Modified != 0 && (len(offers) == 0 || stamp.Time().After(offers[0].Modified)) {
			if _, err := l.readFinished(localFile(path), nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) noProfile() error {
	return problem.Problem{
		Code: CodeNoProfile, Path: l.Root,
		Message: "no profile found in " + l.Root,
		Cure:    "Record one there with `hotlens record -- ./app` or another profiler, or name one.",
	}
}

func skippedProfile(path string, s *Snapshot, err error) problem.Problem {
	why := problem.Problem{Message: "none of it is on a source line", Cure: "Name it, to see why."}
	if err != nil {
		why = problem.From(err)
	} else if cause := s.Cause(); cause != nil {
		why = *cause
	}
	if why.Code == CodeBeingWritten {
		return why
	}
	return problem.Problem{
		Code: "profile-skipped", Path: path, Cure: why.Cure,
		Message: "passed over the newer profile " + path + ": " + why.Message,
	}
}
