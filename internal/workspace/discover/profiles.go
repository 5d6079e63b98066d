package discover

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/profile"
)

// Profiles are the files of one run: a profile and its per-process siblings.
type Profiles struct {
	Paths    []string // sorted
	Format   profile.Format
	Modified time.Time // of the newest
}

// Profiles returns the profiles in the tree, newest first, and then the coverage files.
func (f *Finder) Profiles() []Profiles {
	found := slices.Clone(f.inventory().profiles)
	slices.SortFunc(found, func(a, b sniffed) int {
		return cmp.Or(order.TrueFirst(!a.linked, !b.linked), strings.Compare(a.path, b.path))
	})
	groups := map[string]*Profiles{}
	seen := fileSet{}
	for _, s := range found {
		if !seen.add(s.path) {
			continue
		}
		key := runOf(s)
		if groups[key] == nil {
			groups[key] = &Profiles{Format: s.format}
		}
		group := groups[key]
		group.Paths = append(group.Paths, s.path)
		if s.stamp.Time().After(group.Modified) {
			group.Modified = s.stamp.Time()
		}
	}
	return newestFirst(groups)
}

// callgrindPart matches the names that callgrind gives to the dumps and the threads of a process.
var callgrindPart = regexp.MustCompile(`^(.*callgrind\.out\.\d+)(\.\d+)?(-\d+)?$`)

// runOf returns the same key for the files of one run: those that BOLT's runtime writes
// as NAME.PID.fdata, callgrind's parts, and gcov's file for each object in a folder.
func runOf(s sniffed) string {
	if s.format == profile.Callgrind {
		return callgrindPart.ReplaceAllString(s.path, "$1")
	} else if s.format == profile.GcovJSON && strings.HasSuffix(s.path, ".gcov.json.gz") {
		return filepath.Dir(s.path) + "\x00gcov"
	}
	stem, ok := strings.CutSuffix(s.path, ".fdata")
	pid := filepath.Ext(stem)
	if ok && s.format == profile.Fdata && len(pid) > 1 && strings.Trim(pid[1:], "0123456789") == "" {
		return strings.TrimSuffix(stem, pid) + "\x00"
	}
	return s.path
}

func newestFirst(groups map[string]*Profiles) []Profiles {
	// Copying can leave perf.data.old with a later time than the profile that replaced it.
	age := func(p Profiles) time.Time {
		if name, isOld := strings.CutSuffix(p.Paths[0], ".old"); isOld && groups[name] != nil && groups[name].Modified.Before(p.Modified) {
			return groups[name].Modified
		}
		return p.Modified
	}
	var list []Profiles
	for _, group := range groups {
		slices.Sort(group.Paths)
		list = append(list, *group)
	}
	slices.SortFunc(list, func(a, b Profiles) int {
		return cmp.Or(order.TrueFirst(!a.Format.IsCoverage(), !b.Format.IsCoverage()),
			age(b).Compare(age(a)), depth(a.Paths[0])-depth(b.Paths[0]), strings.Compare(a.Paths[0], b.Paths[0]))
	})
	return list
}
