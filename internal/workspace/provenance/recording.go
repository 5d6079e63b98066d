package provenance

import (
	"slices"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/profile"
)

// maxOverhead is how much longer than its samples span perf may take to start, and to finish its file.
const maxOverhead = 10 * time.Second

// A Recording is what a profile says of the files that its processes had mapped.
type Recording struct {
	Path    string
	digest  string
	modules []profile.ModuleInfo
	elapsed time.Duration

	// When it was made, by the times of its file. Both are zero if those are not
	// the profiler's, because the file was copied, or touched long after.
	start, end time.Time
}

// NewRecording describes the profile at path, which history knows by digest.
func NewRecording(path, digest string, p *profile.Profile) Recording {
	r := Recording{Path: path, digest: digest, modules: p.Modules, elapsed: p.Elapsed}
	start, end := regular.InodeOf(path).Created, regular.StampOf(path).Time()
	if span := end.Sub(start); !start.IsZero() && p.Elapsed > 0 && span >= p.Elapsed {
		r.start, r.end = start, start.Add(min(span, p.Elapsed+maxOverhead))
	}
	return r
}

func (r Recording) filesOf(m profile.Module) []profile.MappedFile {
	if i := slices.IndexFunc(r.modules, func(info profile.ModuleInfo) bool { return info.Module == m }); i >= 0 {
		return r.modules[i].Files
	}
	return nil
}

// Mapped reports whether the file at path is the one file that was mapped as m.
func (r Recording) Mapped(m profile.Module, path string) bool {
	files := r.filesOf(m)
	return len(files) == 1 && sameInode(files[0], regular.InodeOf(path))
}

// Displaced reports whether path is m's own, and now leads to another file than the one that was mapped.
func (r Recording) Displaced(m profile.Module, path string) bool {
	if path != m.Path {
		return false
	}
	now, files := regular.InodeOf(path), r.filesOf(m)
	return len(files) > 0 && !slices.ContainsFunc(files, func(f profile.MappedFile) bool { return f.OwnBuildID || sameInode(f, now) })
}

// MayBeRecorded reports whether nothing that a recording says of a module makes a file another build than the one that ran.
func MayBeRecorded(m profile.ModuleInfo, file indexer.Info) bool {
	sameID := m.BuildID == "" || discover.SameBuildID(m.BuildID, file.BuildID)
	return sameID && fit.MappingsFit(m.Mappings, file.Segments)
}

// sameInode leaves the device aside: btrfs and overlayfs tell perf of another one than they tell stat.
func sameInode(f profile.MappedFile, now regular.Inode) bool {
	return f.Inode != 0 && f.Inode == now.Number && (f.Generation == now.Generation || f.Generation == 0 || now.Generation == 0)
}

// A mappingRecord is what the first load of a profile found out about a module, which a copy of the profile could not tell.
type mappingRecord struct {
	Refuted Evidence
	Mapped  string // the identity of the file that was mapped, if the profile has no build ID for it
}

// Refute returns why neither the path nor the build ID of a module leads to the file that ran, or "" if they may.
func (r Recording) Refute(store *history.Store, m profile.Module) Evidence {
	files := r.filesOf(m)
	if len(files) == 0 || files[0].OwnBuildID {
		return ""
	} else if files[0].Gone && m.BuildID == "" {
		return Deleted
	}
	var record mappingRecord
	key := "mapping " + r.digest + " " + m.Path
	if store.Recall(key, &record) && record.Refuted != "" {
		return record.Refuted
	}
	if record.Refuted = r.replacedMidway(m, files[0]); record.Refuted != "" {
		store.Note(key, record)
		return record.Refuted
	} else if m.BuildID != "" {
		return ""
	}
	info, err := indexer.Identify(m.Path)
	if err != nil {
		return ""
	}
	identity, _ := store.Identity(info) // without one, only the inode counts
	if r.Mapped(m, m.Path) && record.Mapped == "" {
		store.Note(key, mappingRecord{Mapped: identity})
	} else if r.Displaced(m, m.Path) && onSameDevice(files[0], m.Path) && !r.start.IsZero() && (identity == "" || identity != record.Mapped) {
		return ReplacedSinceRun
	}
	return ""
}

// replacedMidway looks for signs that the file whose build ID perf read, once
// the recording had ended, took the place of the mapped one before then.
func (r Recording) replacedMidway(m profile.Module, mapped profile.MappedFile) Evidence {
	// File times move in ticks of some milliseconds, so the command's last act can have the time of perf's last write.
	between := func(t, from, to time.Time) bool { return t.After(from) && !t.After(to) }
	hasID := func(path string) bool {
		id, err := indexer.BuildID(path)
		return err == nil && (m.BuildID == "" || discover.SameBuildID(id, m.BuildID))
	}
	if r.start.IsZero() {
		return ""
	}
	if !hasID(m.Path) { // It has been built yet again, but perf's cache has a hard link to the earlier file.
		for _, path := range discover.InPerfCache(m.BuildID) {
			if cached := regular.InodeOf(path); !sameInode(mapped, cached) && between(cached.Created, r.start, r.start.Add(r.elapsed)) {
				return ReplacedMidway
			}
		}
		return ""
	}
	now, stamp := regular.InodeOf(m.Path), regular.StampOf(m.Path)
	if sameInode(mapped, now) {
		if between(stamp.Time(), r.end.Add(-mapped.InUse), r.end) {
			return WrittenMidway
		}
		return ""
	}
	movedHere := onSameDevice(mapped, m.Path) && between(time.Unix(0, stamp.Changed), r.start, r.end)
	if movedHere || between(now.Created, r.start, r.end) {
		return ReplacedMidway
	}
	return ""
}

func onSameDevice(f profile.MappedFile, path string) bool {
	now := regular.InodeOf(path)
	return f.Major == now.Major && f.Minor == now.Minor
}

// RanAgain reports whether a profile with the same bytes as before is a new run, of a later build.
// Only exact counts can repeat themselves, and it takes an instrumented copy of that build to write them.
func RanAgain(basis profile.Basis, written time.Time, build indexer.Info, nearby func() []indexer.Info) bool {
	return basis == profile.Counted && slices.ContainsFunc(nearby(), func(copied indexer.Info) bool {
		made := regular.StampOf(copied.Path).Time()
		ofBuild := discover.IsInputBuildID(build.BuildID, copied.BuildID) || build.BuildID == "" && made.After(regular.StampOf(build.Path).Time())
		return copied.Instrumented && ofBuild && written.After(made)
	})
}
