package remote

import (
	"regexp"
	"slices"
	"strings"
)

// RevisionLabel is the label that names the revision of a service's source.
const RevisionLabel = "service_git_ref"

var (
	revisionTerm = regexp.MustCompile(`[{,]\s*` + RevisionLabel + `\s*=\s*"([^"]+)"`)
	commitHash   = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)
)

// IsCommitHash reports whether a revision is the hash of a commit, whole or abbreviated.
func IsCommitHash(revision string) bool { return commitHash.MatchString(revision) }

// labelOf returns the one label that names a revision. Either may abbreviate a hash, but a tag must be whole: v1.1 is not v1.10.
func labelOf(revision string, labels []string) (label string, ok bool) {
	if revision == "" {
		return "", false
	} else if slices.Contains(labels, revision) {
		return revision, true
	}
	matches := slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		return !IsCommitHash(label) || !strings.HasPrefix(label, revision) && !strings.HasPrefix(revision, label)
	})
	if len(matches) != 1 {
		return "", false
	}
	return matches[0], true
}

// selectorOfAllRevisions returns the selector without a term that names one.
func (q query) selectorOfAllRevisions() string {
	terms := revisionTerm.ReplaceAllString(q.selector, "")
	return "{" + strings.TrimLeft(terms, "{, ")
}
