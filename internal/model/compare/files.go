package compare

import (
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/model/heat"
)

// A fileMatch pairs the baseline's files with the current ones.
type fileMatch struct {
	// counterpart gives the current path of a baseline's file. If both builds are of
	// one tree, it also has the files that no longer have any counts.
	counterpart map[string]string
	inBase      map[string]string // the reverse
	added       []string          // current files that the baseline has nothing like
}

// matchFiles pairs files by path, and the rest by longest unambiguous suffix.
func matchFiles(base, current *heat.Heat) fileMatch {
	m := fileMatch{counterpart: map[string]string{}, inBase: map[string]string{}}
	for path := range base.Files {
		if current.Files[path] != nil {
			m.counterpart[path] = path
		}
	}
	samePaths := len(m.counterpart)

	before, after := unmatchedByName(base, current), unmatchedByName(current, base)
	for name, files := range after {
		for _, f := range files {
			was, tied := closest(f, before[name])
			if was == nil && !tied {
				m.added = append(m.added, f.Path)
			} else if was != nil {
				if back, _ := closest(was, files); back == f {
					m.counterpart[was.Path] = f.Path
				}
			}
		}
	}

	if oneTree := samePaths > 0 && samePaths == len(m.counterpart); oneTree {
		for _, files := range before {
			for _, was := range files {
				m.counterpart[was.Path] = was.Path
			}
		}
	}
	for basePath, path := range m.counterpart {
		m.inBase[path] = basePath
	}
	return m
}

// unmatchedByName groups by base name the files of h that other does not have.
func unmatchedByName(h, other *heat.Heat) map[string][]*heat.File {
	groups := map[string][]*heat.File{}
	for path, f := range h.Files {
		if other.Files[path] == nil {
			name := filepath.Base(path)
			groups[name] = append(groups[name], f)
		}
	}
	return groups
}

// closest returns the candidate that shares the longest path suffix with f,
// unless several are tied for it.
func closest(f *heat.File, candidates []*heat.File) (best *heat.File, tied bool) {
	longest := 0
	for _, candidate := range candidates {
		n := fspath.CommonSuffix(f.Path, candidate.Path)
		switch {
		case n == 1 && unrelated(f, candidate):
		case n > longest:
			longest, best, tied = n, candidate, false
		case n == longest:
			best, tied = nil, true
		}
	}
	return best, tied
}

// unrelated reports whether two files both declare functions, and none in common.
func unrelated(a, b *heat.File) bool {
	names := map[string]bool{}
	for _, f := range a.Functions {
		names[trimCloneSuffix(f.Symbol)], names[f.Name] = true, true
	}
	return len(a.Functions) > 0 && len(b.Functions) > 0 &&
		!slices.ContainsFunc(b.Functions, func(f *heat.Function) bool { return names[trimCloneSuffix(f.Symbol)] || names[f.Name] })
}
