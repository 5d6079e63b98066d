package discover

import (
	"cmp"
	"path/filepath"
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

// Profiles returns the profiles in the tree, newest first.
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

// runOf returns the same key for the files that BOLT's runtime writes as NAME.PID.fdata.
func runOf(s sniffed) string {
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
		return cmp.Or(age(b).Compare(age(a)), depth(a.Paths[0])-depth(b.Paths[0]), strings.Compare(a.Paths[0], b.Paths[0]))
	})
	return list
}
