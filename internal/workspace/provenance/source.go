package provenance

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/internal/workspace/repository"
)

// maxGitTime is for all the files of one origin. Those that git has not cleared by then stay in doubt.
const maxGitTime = 5 * time.Second

// An Origin is what line numbers come from: a binary, or a profile that has its own.
type Origin struct {
	Identity string
	Made     time.Time // at the latest
	Binary   string    // for a profile, the identity of the binary that wrote it, if that is at hand

	// RebuiltIn is the folder whose sources are in doubt whatever their times, or "". A profile that is
	// newer than the build that replaced its own has been touched or copied, so its time bounds nothing.
	RebuiltIn string
}

// A File is a source file as an origin records it, and where it seems to be on this machine.
type File struct {
	Recorded indexer.File
	Path     string
	Original string // where it was compiled, if that is not Path and may be on this machine
	Foreign  bool   // it is of another project, such as the C library, so a file of its name is likely not it
	Certain  bool   // Path is no guess, so it is the file in some version
	Claims   func() Claims
}

// A Version is a source file as an origin knew it.
type Version struct {
	Text     *linemap.Text // nil if the file cannot be read
	Evidence Evidence      // unless it holds, Text is the file as it is now, which may be another version
}

// AsBuilt returns the text that each file had when the origin was made, and remembers it.
func AsBuilt(ctx context.Context, store *history.Store, origin Origin, files []File) []Version {
	kept, shared := store.Sources(origin.Identity), map[string]string{}
	if origin.Binary != "" {
		shared = store.Sources(origin.Binary)
	}
	versions := parallel.Map(files, func(f File) Version {
		if ctx.Err() != nil {
			return Version{}
		}
		// A kept text is checked again, since this profile may say more than the one it was kept for.
		if content := cmp.Or(kept[f.key()], shared[f.key()]); content != "" {
			if then := linemap.OfSource(f.Path, content); f.Recorded.MD5 != "" || f.fits(then) {
				return f.keptOrLater(then, origin)
			}
		}
		return f.bestOnDisk(origin)
	})
	clearDoubts(ctx, origin, files, versions)
	learned := false
	for i, f := range files {
		switch v := &versions[i]; {
		case v.Text == nil:
		case f.isNamesake(*v):
			*v = Version{Evidence: Namesake}
		case v.Evidence.Holds() && kept[f.key()] != v.Text.String():
			kept[f.key()], shared[f.key()], learned = v.Text.String(), v.Text.String(), true
		}
	}
	if learned {
		store.SetSources(origin.Identity, kept)
		if origin.Binary != "" {
			store.SetSources(origin.Binary, shared)
		}
	}
	return versions
}

func (f File) key() string { return f.Recorded.Path + "\x00" + f.Recorded.MD5 + "\x00" + f.Path }

func (f File) confirmed() Evidence {
	if f.Recorded.MD5 != "" {
		return SameChecksum
	}
	return TextFits
}

// keptOrLater returns the text that was kept, unless only comments have changed
// since and the file has been compiled again, which gave the same binary.
func (f File) keptOrLater(kept *linemap.Text, origin Origin) Version {
	if regular.Holds(f.Path, kept.String()) {
		return Version{kept, f.confirmed()}
	}
	if now := f.onDisk(f.Path, origin); now.Evidence.Holds() && (f.Recorded.MD5 != "" || f.sameCode(kept, now.Text)) {
		return now
	}
	return Version{kept, KeptText}
}

// bestOnDisk returns the file at Path, unless the one in the folder that the origin was built in fits as well.
func (f File) bestOnDisk(origin Origin) Version {
	ours := f.onDisk(f.Path, origin)
	if ours.Text == nil || f.Original == "" || ours.Evidence == SameChecksum {
		return ours
	}
	theirs := f.onDisk(f.Original, origin)
	switch {
	case !theirs.Evidence.Holds(), ours.Evidence.Holds() && len(f.misplaced(theirs.Text)) > len(f.misplaced(ours.Text)):
		return ours
	case sameLines(ours.Text, theirs.Text):
		return Version{ours.Text, theirs.Evidence}
	}
	return Version{theirs.Text, OriginalText}
}

// onDisk returns a file as it is now. An edit within a line can escape the claims
// of debug info, so without a checksum a file that is newer than the origin is in doubt.
func (f File) onDisk(path string, origin Origin) Version {
	content, err := regular.ReadString(path, linemap.MaxSize)
	if err != nil {
		return Version{}
	}
	now := linemap.OfSource(f.Path, content)
	switch fits := f.fits(now); {
	case !fits && f.Recorded.MD5 != "":
		return Version{now, OtherChecksum}
	case !fits:
		return Version{now, TextMoved}
	case f.Recorded.MD5 == "" && regular.StampOf(path).Time().After(origin.Made):
		return Version{now, WrittenLater}
	case origin.RebuiltIn != "" && fspath.Holds(origin.RebuiltIn, path):
		return Version{now, RebuiltSince}
	}
	return Version{now, f.confirmed()}
}

// clearDoubts replaces the versions that are in doubt with what git, or the place of a file, can vouch for.
func clearDoubts(ctx context.Context, origin Origin, files []File, versions []Version) {
	ctx, cancel := context.WithTimeout(ctx, maxGitTime)
	defer cancel()
	var paths []string
	for i, f := range files {
		if e := versions[i].Evidence; e == TextMoved || e == WrittenLater {
			paths = append(paths, f.Path)
		}
	}
	then, head := repository.At(ctx, paths, origin.Made), repository.Head(ctx, paths)
	for i, f := range files {
		switch v := versions[i]; {
		case ctx.Err() != nil:
			return
		case v.Evidence == OtherChecksum && repository.Holds(f.Path):
			for content := range repository.Versions(ctx, f.Path) {
				if hasChecksum(content, f.Recorded.MD5) {
					versions[i] = Version{linemap.OfSource(f.Path, content), GitText}
					break
				}
			}
		case v.Evidence == TextMoved || v.Evidence == WrittenLater:
			versions[i] = f.reconsider(v, origin, textIn(then, f.Path), textIn(head, f.Path))
		}
	}
}

func textIn(contents map[string]string, path string) *linemap.Text {
	if content, ok := contents[path]; ok {
		return linemap.OfSource(path, content)
	}
	return nil
}

// reconsider weighs a file without a checksum against the versions that git had
// checked out when the origin was made and has now. Either may be nil.
func (f File) reconsider(now Version, origin Origin, then, head *linemap.Text) Version {
	// The work tree may have had uncommitted changes, which only the columns can reveal.
	fitsClosely := func(t *linemap.Text) bool {
		return t != nil && f.hasColumns() && f.fits(t) && len(f.misplaced(t)) <= len(f.Claims().Positions)/positionsPerMiss
	}
	committed := head != nil && sameLines(head, now.Text)
	if then == nil && f.isCopy(origin, true) {
		then = head // A copied binary can have any time, even one before the first commit.
	}
	switch {
	case fitsClosely(then) && sameLines(then, now.Text):
		return Version{now.Text, CopyFits}
	case fitsClosely(then):
		return Version{then, GitText}
	case now.Evidence != WrittenLater, head != nil && !committed, !f.isCopy(origin, committed):
	case f.hasColumns() || f.anyDeclaration(now.Text, confirmed):
		return Version{now.Text, CopyFits}
	}
	return now
}

// isCopy reports whether the origin was built from another copy of the file. Then the file's
// time is that of a clone or a download, and no sign of an edit. committed means that git sees none either.
func (f File) isCopy(origin Origin, committed bool) bool {
	newFolder := regular.InodeOf(filepath.Dir(f.Path)).Created.After(origin.Made)
	switch {
	case !strings.HasPrefix(f.Recorded.Path, "/") && !filepath.IsAbs(f.Recorded.Path): // it does not tell where
		return newFolder || committed
	case f.isInPlace():
		return newFolder && committed
	}
	return true
}

func (f File) isInPlace() bool {
	if f.Path == filepath.FromSlash(f.Recorded.Path) {
		return true
	}
	isLocal := strings.HasPrefix(f.Recorded.Path, "/") && !strings.HasPrefix(f.Recorded.Path, "//") // looking at a share would contact its host
	return isLocal && fspath.Real(f.Recorded.Path) == fspath.Real(f.Path)
}

// isNamesake reports whether the file at Path is no version at all of the recorded one.
func (f File) isNamesake(v Version) bool {
	if v.Evidence.Holds() && (f.Recorded.MD5 != "" || !f.Foreign) || f.Certain || f.isInPlace() {
		return false
	}
	if !f.Foreign {
		return f.IsUnrelatedTo(v.Text)
	}
	const distinctive = 3 // elements of a path, as in sysdeps/x86_64/memcpy.S, which declares no function
	shared := fspath.CommonSuffix(f.Recorded.Path, f.Path)
	return shared < distinctive && (!f.anyDeclaration(v.Text, confirmed) || !f.fits(v.Text))
}

// IsUnrelatedTo reports whether a text does not fit, and names none of the functions that the file declares.
func (f File) IsUnrelatedTo(text *linemap.Text) bool {
	return !f.anyDeclaration(text, present) && f.anyDeclaration(text, absent) && !f.fits(text)
}
