package symbolized

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A Source is a source file as it was when a binary was built from it.
type Source struct {
	Recorded *indexer.File // what debug info calls it
	Path     string        // on this machine
	Text     *linemap.Text // nil if it was not found
	Unsure   bool          // Text may be a later version
	Own      bool          // it is the user's code, and no library's
	Outdated bool          // the binary has been rebuilt since
}

// A Version is a source file as one binary knew it. Binaries may have been built
// from different versions of a file, and all counts are shown on the lines of one.
type Version struct {
	Shown  *Source
	unsure bool
	moves  *linemap.Map // to the lines of Shown; nil if they are the same
}

// Versions returns the version of each of the profile's sources.
func (p *Profile) Versions() map[*indexer.File]*Version {
	shown := map[string]*Source{}
	for i, source := range p.Sources {
		if other := shown[source.Path]; other == nil || other.Outdated && !source.Outdated {
			shown[source.Path] = &p.Sources[i]
		}
	}
	versions := make(map[*indexer.File]*Version, len(p.Sources))
	for _, source := range p.Sources {
		v := &Version{Shown: shown[source.Path], unsure: source.Unsure}
		if source.Text != nil && v.Shown.Text != nil && source.Text.String() != v.Shown.Text.String() {
			v.moves = linemap.NewMap(source.Text, v.Shown.Text)
		}
		versions[source.Recorded] = v
	}
	return versions
}

// Line returns where a line of debug info is shown, or else why it is not. The version may be nil.
func (v *Version) Line(recorded uint32) (line int, stale bool, missing Reason) {
	switch {
	case v == nil:
		return 0, false, NoDebugInfo
	case recorded == 0:
		return 0, false, NoLine
	case v.moves == nil:
		return int(recorded), v.unsure, ""
	}
	line, fate := v.moves.Line(int(recorded))
	if fate == linemap.Removed {
		return 0, false, LineRemoved
	}
	return line, v.unsure || fate == linemap.Changed, ""
}
