package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/internal/workspace/remote"
	"github.com/hotlens/hotlens/internal/workspace/repository"
	"github.com/hotlens/hotlens/profile"
)

// The codes of the warnings that say why the revision left files stale.
const (
	CodeRevisionsMixed  = "revisions-mixed"
	CodeRevisionMissing = "revision-missing"
)

// revisionSetting returns the revision that the user says was profiled. A baseline is usually of another.
func (l *loader) revisionSetting() string {
	if l.isBaseline {
		return ""
	}
	return l.Settings.Revision
}

// useRevision takes the texts of one binary's files from the revision that it was built from, if that is known.
func (l *loader) useRevision(c counts, use symbolized.FileUse, o origin, files []provenance.File, versions []provenance.Version) (warnings problem.List) {
	if o.later || !slices.ContainsFunc(files, func(f provenance.File) bool { return !f.Foreign }) {
		return nil
	}
	tree, path := repository.TreeOf(l.Root), c.profiles.files[0].path
	warn := func(code, cure, format string, args ...any) {
		warnings.Add(problem.Problem{Code: code, Path: path, Cure: cure, Message: fmt.Sprintf(format, args...)})
	}
	const nameIt = "Name the commit that was deployed with --revision or the revision setting."
	labels := c.profiles.revisions()
	// A branch or HEAD has moved since, so it says nothing.
	revisions := slices.DeleteFunc(slices.Clone(labels), func(r string) bool {
		return !remote.IsCommitHash(r) && tree.Commit(l.ctx, "refs/tags/"+strings.TrimPrefix(r, "refs/tags/")) == ""
	})
	switch setting := l.revisionSetting(); {
	case len(labels) > 1:
		revisions = labels
		warn(CodeRevisionsMixed, fmt.Sprintf("Choose one by adding it to the query's selector, as in %s=%q. In VS Code, run Select Revision.", remote.RevisionLabel, labels[0]),
			"the profile mixes the revisions %s, so the files that differ between them are stale", strings.Join(labels, ", "))
	case setting != "":
		if len(revisions) == 1 && tree.Commit(l.ctx, revisions[0]) != tree.Commit(l.ctx, setting) {
			warn("revision-overruled", "Remove the setting, unless the label is wrong.", "the profile is labelled as revision %s, but is read as %s", revisions[0], setting)
		}
		revisions = []string{setting}
	case tree == "":
		return nil
	case len(revisions) == 0:
		// In a nested work tree, the go command may record the commit of the one around it.
		if built := l.goRevision(c, use, o); built != "" && !tree.IsLinkedWithinAnother() {
			revisions = []string{built}
		} else if len(labels) > 0 {
			warn("revision-unknown", nameIt, "the profile's revision, %s, is neither a commit nor a tag of this clone, so edits since then may go unnoticed", labels[0])
		}
	}
	if len(revisions) == 0 {
		return warnings
	}
	var commits []string
	for _, revision := range revisions {
		commit := tree.Commit(l.ctx, revision)
		if commits = append(commits, commit); commit == "" {
			cure := "Run `git fetch --tags origin`, and load again."
			if tree == "" {
				cure = "Work in a git clone of the source."
			} else if remote.IsCommitHash(revision) {
				cure = fmt.Sprintf("Run `git fetch origin`, or `git fetch origin %s` if it is on no branch, and load again.", revision)
			}
			warn(CodeRevisionMissing, cure, "the profiled revision, %s, is not in this clone", revision)
		}
	}
	provenance.AtCommits(l.ctx, tree, commits, files, versions)
	return warnings
}

// revisions returns those that the profiles are labelled with.
func (p profileSet) revisions() (all []string) {
	for _, file := range p.files {
		all = append(all, file.Revisions...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// goRevision returns the revision in the build info of the profiled program, if that is at hand.
func (l *loader) goRevision(c counts, use symbolized.FileUse, o origin) string {
	if use.Module != symbolized.NoModule {
		if !o.isGo {
			return ""
		}
		return provenance.GoRevision(o.path)
	}
	first := c.profiles.files[0]
	buildID := first.SourceBuildIDs[use.ModulePath]
	if buildID == "" {
		return ""
	}
	set, err := l.newBinarySet(first.binaryPatterns)
	if err != nil {
		return ""
	}
	defer set.Close()
	for info := range l.finder.Module(profile.Module{Path: use.ModulePath}, first.path, set.Given) {
		if discover.SameBuildID(buildID, info.BuildID) {
			return provenance.GoRevision(info.Path)
		}
	}
	return ""
}
