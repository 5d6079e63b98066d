package provenance

import (
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
)

// An ageRecord is the earliest time at which some content is known to have existed.
type ageRecord struct {
	Created  int64 // of the file that had it, if that matters
	Modified time.Time
}

// ProfileWritten returns when a profile was written, given its file's time now.
// Once history has seen its content, neither a touch nor a copy makes it younger.
func ProfileWritten(store *history.Store, digest string, modified time.Time) time.Time {
	return earliest(store, digest, ageRecord{Modified: modified})
}

// WrittenBy returns the origin of a profile's own line numbers, given the binary that is now at the path that it
// names. The profile is as old as that binary, if that is older: a program can run long after it was built.
func WrittenBy(store *history.Store, o Origin, path, buildID, root string) Origin {
	info, err := indexer.Identify(path)
	built := regular.StampOf(path).Time()
	switch {
	case err != nil, !built.Before(o.Made):
	case buildID != "" && info.BuildID != "" && !discover.SameBuildID(buildID, info.Select(buildID).BuildID):
		o.RebuiltIn = root
	default:
		if o.Made = built; store != nil {
			o.Binary, _ = store.Identity(info) // without it, each profile keeps its own texts
		}
	}
	return o
}

// BinaryWritten is the same for a binary, except that a new file of the same content counts as
// a new build. So does a touched Go program, since that is how the go command marks one as up to date.
func BinaryWritten(store *history.Store, identity string, file *indexer.Binary, modified time.Time) time.Time {
	path := file.Info().Path
	created := regular.InodeOf(path).Created
	if created.IsZero() || isGo(file) {
		return modified
	}
	return earliest(store, identity+path, ageRecord{created.UnixNano(), modified})
}

func earliest(store *history.Store, key string, now ageRecord) time.Time {
	var before ageRecord
	if store.Recall("age "+key, &before) && before.Created == now.Created && !before.Modified.After(now.Modified) {
		return before.Modified
	}
	store.Note("age "+key, now)
	return now.Modified
}

func isGo(file *indexer.Binary) bool {
	note, _ := file.Section(".note.go.buildid")
	return note != nil || file.Info().HasGoTable
}
