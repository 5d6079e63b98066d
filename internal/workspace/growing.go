package workspace

import (
	"bytes"
	"encoding/binary"
	"sync"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
)

// growingFiles follows a folder's profiles from load to load, to tell which are still being added to.
// Reading those each time would cost the square of their size, and show a part as if it were the whole.
// A file that is written anew each time is not one of them. A nil *growingFiles knows of none.
type growingFiles struct {
	mu    sync.Mutex
	files map[string]*growingFile
}

// A growingFile is a profile as it was last seen.
type growingFile struct {
	stamp   regular.Stamp
	tail    []byte    // its last bytes, which are still there once it has been added to
	open    bool      // it was known to be open for writing
	since   time.Time // when it was first seen to grow; zero if it is not growing
	changed time.Time // when it last did
	read    bool      // a load has read this version
}

// mayRead reports whether a file has stopped growing. If so, it counts as read.
func (g *growingFiles) mayRead(path string, now time.Time) bool {
	if g == nil {
		return true
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	f := g.look(path, now)
	f.read = !f.isGrowing(now)
	return f.read
}

// isDue reports whether a profile that a load had to wait for is now worth another load.
func (g *growingFiles) isDue(path string, now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	f := g.look(path, now)
	return !f.isGrowing(now) && (!f.open || !f.read && !isPerfData(path))
}

// isGrowing allows a writer longer pauses the longer it has been at work.
func (f *growingFile) isGrowing(now time.Time) bool {
	pause := min(settleTime+f.changed.Sub(f.since)/2, unfinishedSettleTime)
	return !f.since.IsZero() && now.Sub(f.changed) < pause
}

// look compares a file with how it was last seen, and notes how it is now. It has grown if it is longer and still
// has the bytes that it ended with. On first sight, a file that is open for writing is taken to be growing.
func (g *growingFiles) look(path string, now time.Time) *growingFile {
	const tailSize, maxFiles = 64, 1 << 14
	before := g.files[path]
	f := &growingFile{stamp: regular.StampOf(path), open: regular.HasWriter(path)}
	f.stamp.Changed = 0 // a new owner or link is no write
	if before != nil && before.stamp == f.stamp {
		f.tail, f.since, f.changed, f.read = before.tail, before.since, before.changed, before.read
	} else {
		f.tail, f.changed = bytesBefore(path, f.stamp.Size, tailSize), f.stamp.Time()
		if f.changed.After(now) { // the clock of a file server may be ahead
			f.changed = now
		}
		switch {
		case f.stamp.Size == 0:
		case before == nil || before.stamp.Size == 0 || before.stamp.Inode != f.stamp.Inode:
			if f.open {
				f.since = f.changed
			}
		case f.stamp.Size > before.stamp.Size && bytes.Equal(bytesBefore(path, before.stamp.Size, tailSize), before.tail):
			if f.since = before.since; f.since.IsZero() || f.changed.Sub(before.changed) > unfinishedSettleTime {
				f.since = f.changed
			}
		}
	}
	if closed := before != nil && before.open && !f.open; closed || !f.since.IsZero() && isFinishedPerfData(path) {
		f.since = time.Time{}
	}
	if g.files == nil || len(g.files) >= maxFiles {
		g.files = map[string]*growingFile{}
	}
	g.files[path] = f
	return f
}

// isFinishedPerfData looks for the size of the records, which perf puts into the header last of all.
func isFinishedPerfData(path string) bool {
	const sizeOffset, sizeEnd = 48, 56
	header := bytesBefore(path, sizeEnd, sizeEnd)
	if len(header) < sizeEnd || !bytes.HasPrefix(header, []byte("PERFILE2")) {
		return false
	}
	headerSize := binary.LittleEndian.Uint64(header[8:]) // what perf writes to a pipe has a short one
	return headerSize >= sizeEnd && binary.LittleEndian.Uint64(header[sizeOffset:]) != 0
}

// bytesBefore returns up to n bytes that end at an offset, or as many of them as can be read.
func bytesBefore(path string, end, n int64) []byte {
	f, err := regular.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data := make([]byte, min(n, end))
	got, _ := f.ReadAt(data, end-int64(len(data)))
	return data[:got]
}
