package binaries

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
)

// Match finds the binary that a part of a recording is about.
func (r *Matcher) Match(recording provenance.Recording, part *attribute.Part) (Match, error) {
	if why := recording.Refute(r.Store, part.Module); why != "" {
		return r.matchReplaced(recording, part, why), nil
	}
	m, err := r.search(recording, part)
	if m.Binding == nil {
		return m, err
	}
	switch path := m.Binding.Build.Ran().Info().Path; {
	case m.Verified && part.HasContexts():
		m.Evidence = provenance.SameProbes
	case m.Verified && recording.Displaced(part.Module, path):
		m.Evidence = provenance.SameIDAndFits
	case m.Verified:
		m.Evidence = provenance.SameBuildID
	case recording.Mapped(part.Module, path):
		m.Evidence = provenance.SameInode
	default:
		m.Evidence = provenance.CodeFits
	}
	return m, err
}

// matchReplaced looks for a mapped file whose path and build ID lead to a later build.
// It takes that very file under another name, or else a copy that the user has named.
func (r *Matcher) matchReplaced(recording provenance.Recording, part *attribute.Part, why provenance.Evidence) Match {
	path := strings.TrimSuffix(part.Module.Path, " (replaced)")
	r.Stamps.Note(path)
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	laterID, _ := indexer.BuildID(path)
	isNamedCopy := func(info indexer.Info) bool {
		isLater := info.Path == path || discover.SameBuildID(info.BuildID, laterID) || discover.SameBuildID(info.BuildID, part.Module.BuildID)
		return !isLater && strings.HasPrefix(filepath.Base(info.Path), stem)
	}
	for i, info := range slices.Concat(r.Given, r.Finder.Binaries(recording.Path)) {
		evidence := provenance.CodeFits
		if why != provenance.WrittenMidway && recording.Mapped(part.Module, info.Path) {
			evidence = provenance.SameInode
		} else if i >= len(r.Given) || !isNamedCopy(info) {
			continue
		}
		if m := r.try(part, info, buildID{}); info.HasCode && m.IsSound() {
			m.Evidence = evidence
			return m
		}
	}
	return Match{Evidence: why, Other: &indexer.Info{Path: path, BuildID: laterID}, Cause: &problem.Problem{
		Code: CodeMismatch, Path: path,
		Message: fmt.Sprintf("%s %s; what %s has of the earlier file is withheld", path, why, recording.Path),
		Cure:    "Record it again, and leave the binary alone meanwhile. If you have the earlier build, name it with --binary or the binaries setting.",
	}}
}

// A buildID is the ID that a candidate must have, if any.
type buildID struct {
	wanted   string
	doubtful bool // perf may have read it from another file than the mapped one, so the code must fit too
}
