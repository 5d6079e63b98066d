package provenance

import (
	"context"
	"debug/buildinfo"
	"runtime/debug"
	"slices"

	"github.com/hotlens/hotlens/internal/workspace/repository"
)

// GoRevision returns the commit that a Go program was built from, or "" if it does not tell or had uncommitted changes.
func GoRevision(path string) string {
	info, err := buildinfo.ReadFile(path)
	if err != nil || !slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"}) {
		return ""
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	return ""
}

// AtCommits replaces the versions of a tree's files with those in the commits that the origin was built from, of
// which "" is one that the clone lacks. A checksum is better evidence, and files that git does not track are left alone.
func AtCommits(ctx context.Context, tree repository.Tree, commits []string, files []File, versions []Version) {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	tracked := tree.Read(ctx, paths, "HEAD")
	var contents []map[string]string
	for _, commit := range commits {
		contents = append(contents, tree.Read(ctx, paths, commit))
	}
	for i, f := range files {
		v, then := &versions[i], textIn(contents[0], f.Path)
		_, isTracked := tracked[f.Path]
		differs := func(other map[string]string) bool { return other[f.Path] != contents[0][f.Path] }
		switch {
		case f.Foreign, f.Recorded.MD5 != "" && v.Evidence.Holds(), then == nil && !isTracked:
		case then != nil && !slices.ContainsFunc(contents, differs) && f.fits(then):
			*v = Version{then, RevisionText}
		case v.Text == nil:
		case slices.Contains(commits, ""):
			v.Evidence = RevisionMissing
		case slices.ContainsFunc(contents, differs):
			v.Evidence = RevisionsDiffer
		default:
			v.Evidence = OtherRevision
		}
	}
}
