package provenance

import (
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/regular"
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
	return note != nil
}
