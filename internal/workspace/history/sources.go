package history

import (
	"context"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/workspace/repository"
)

const (
	sourcesKind = "sources"
	maxGitTime  = 5 * time.Second // for all the files of one origin
)

// An Origin is what line numbers come from: a binary, or a profile that has its own.
type Origin struct {
	Identity string
	Made     time.Time
}

// A Wanted is a source file as an origin records it, and where it is on this machine.
type Wanted struct {
	Recorded  indexer.File
	Path      string
	Original  string                    // where it was compiled, if that is not Path and may be on this machine
	Positions func() []indexer.Position // where the origin says that the file has code, ascending
}

// A Version is a source file as an origin knew it.
type Version struct {
	Text *linemap.Text // nil if the file cannot be read
	Sure bool          // if not, Text is the file as it is now, and may be another version
}

// AsBuilt returns the text that each file had when the origin was made, and remembers it.
func (s *Store) AsBuilt(ctx context.Context, origin Origin, files []Wanted) []Version {
	kept := decodeStrings(s.get(sourcesKind, origin.Identity))
	versions := parallel.Map(files, func(file Wanted) Version {
		// A kept text is checked again, since this profile may have more positions than the one it was kept for.
		if content, ok := kept[file.key()]; ok {
			if then := linemap.New(content); file.Recorded.MD5 != "" || file.fits(then) {
				return Version{then, true}
			}
		}
		if ctx.Err() != nil {
			return Version{}
		}
		return file.bestOnDisk(origin)
	})
	ctx, cancel := context.WithTimeout(ctx, maxGitTime)
	defer cancel()
	learned := false
	for i, file := range files {
		if versions[i].Text != nil && !versions[i].Sure {
			if committed := file.committed(ctx, origin); committed != nil {
				versions[i] = Version{committed, true}
			}
		}
		if versions[i].Sure && kept[file.key()] != versions[i].Text.String() {
			kept[file.key()], learned = versions[i].Text.String(), true
		}
	}
	if s != nil && learned {
		s.put(sourcesKind, origin.Identity, encodeStrings(kept))
	}
	return versions
}

func (w Wanted) key() string { return w.Recorded.Path + "\x00" + w.Path }

// bestOnDisk returns the file at Path, unless the one in the folder that the origin was built in fits as well.
func (w Wanted) bestOnDisk(origin Origin) Version {
	ours := w.onDisk(w.Path, origin)
	if ours.Text == nil || w.Original == "" || ours.Sure && w.Recorded.MD5 != "" {
		return ours
	}
	if theirs := w.onDisk(w.Original, origin); theirs.Sure && (!ours.Sure || len(w.misplaced(theirs.Text)) <= len(w.misplaced(ours.Text))) {
		return theirs
	}
	return ours
}

// onDisk returns a copy of the file as it is now. Without a checksum, it is taken
// to be what was compiled if it is older than the origin and has code where that says.
func (w Wanted) onDisk(path string, origin Origin) Version {
	content, err := regular.ReadString(path, linemap.MaxSize)
	if err != nil {
		return Version{}
	}
	now := linemap.New(content)
	if w.Recorded.MD5 != "" {
		return Version{now, hasChecksum(now.String(), w.Recorded.MD5)}
	}
	return Version{now, !regular.StampOf(path).Time().After(origin.Made) && w.fits(now)}
}

// committed returns the version in the repository that was compiled, or nil if that is not certain.
func (w Wanted) committed(ctx context.Context, origin Origin) *linemap.Text {
	if !repository.Holds(w.Path) {
		return nil
	}
	if w.Recorded.MD5 != "" {
		for content := range repository.Versions(ctx, w.Path) {
			if hasChecksum(content, w.Recorded.MD5) {
				return linemap.New(content)
			}
		}
		return nil
	}
	// The work tree may have had uncommitted changes then, which only the columns can reveal.
	if content, ok := repository.At(ctx, w.Path, origin.Made); ok && w.hasColumns() {
		if then := linemap.New(content); w.fits(then) && len(w.misplaced(then)) <= len(w.Positions())/positionsPerMiss {
			return then
		}
	}
	return nil
}

func hasChecksum(content, want string) bool {
	for sum := range linemap.Checksums(content) {
		if sum == want {
			return true
		}
	}
	return false
}
