package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/workspace"
)

// findFile returns the file that name leads to, or else the one whose path ends in
// name. For a file on disk that has no counts, it adds a warning to s.
func findFile(s *workspace.Snapshot, name string) (*heat.File, error) {
	path := absolute(s.Root, name)
	if f := s.File(path); f != nil {
		return f, nil
	}
	if _, err := os.Stat(path); err == nil {
		return fileOnDisk(s, path)
	}
	matches := pathsEndingIn(s.Heat, name)
	switch len(matches) {
	case 0:
		return nil, problem.Problem{
			Message: fmt.Sprintf("%s is neither a file nor the end of a path that has counts", name),
			Cure:    suggestOtherFiles(s.Heat, name),
		}
	case 1:
		return s.Heat.Files[matches[0]], nil
	}
	return nil, problem.Problem{
		Message: fmt.Sprintf("%s could be %s", name, alternatives(matches)),
		Cure:    "Give more of its path.",
	}
}

func fileOnDisk(s *workspace.Snapshot, path string) (*heat.File, error) {
	// Hard links and file systems that ignore case give one file several names.
	info, _ := os.Stat(path)
	for _, f := range s.Heat.Files {
		if other, err := os.Stat(f.Path); err == nil && os.SameFile(info, other) {
			return f, nil
		}
	}
	content, err := regular.ReadString(path, linemap.MaxSize)
	if err != nil {
		return nil, problem.Problem{Message: err.Error(), Cure: "Give --file a source file."}
	}
	s.Warnings = append(slices.Clip(s.Warnings), problem.Problem{
		Code: "file-not-profiled", Path: path,
		Message: "the profile has no counts for " + path,
		Cure:    suggestOtherFiles(s.Heat, path),
	})
	return &heat.File{Path: path, Found: true, Source: linemap.OfSource(path, content)}, nil
}

// pathsEndingIn returns the paths in h whose last elements are those of name.
func pathsEndingIn(h *heat.Heat, name string) []string {
	suffix := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Clean(name)), "/")
	var paths []string
	for path := range h.Files {
		if strings.HasSuffix("/"+filepath.ToSlash(path), suffix) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// suggestOtherFiles is the cure for a name that has no counts.
func suggestOtherFiles(h *heat.Heat, name string) string {
	if sameName := pathsEndingIn(h, filepath.Base(name)); len(sameName) > 0 {
		return fmt.Sprintf("The counts are for %s. Name that, or use --source-map if it is the same file.", alternatives(sameName))
	}
	if hottest := h.RankedLines(1); len(hottest) > 0 {
		return fmt.Sprintf("The hottest line is in %s; hotlens report lists more.", hottest[0].Path)
	}
	return "No file has counts; hotlens doctor says why."
}

func alternatives(paths []string) string {
	const maxAlternatives = 5 // more would bury the message
	if len(paths) > maxAlternatives {
		paths = append(paths[:maxAlternatives:maxAlternatives], fmt.Sprintf("one of %d more", len(paths)-maxAlternatives))
	}
	return strings.Join(paths, " or ")
}
