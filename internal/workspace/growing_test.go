package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A writtenFile is a file and a clock that only the test moves.
type writtenFile struct {
	growingFiles
	t    *testing.T
	path string
	now  time.Time
}

func newWrittenFile(t *testing.T) *writtenFile {
	return &writtenFile{t: t, path: filepath.Join(t.TempDir(), "profile"), now: time.Now()}
}

func (f *writtenFile) write(content string) {
	toolchain.WriteFile(f.t, f.path, content)
	if err := os.Chtimes(f.path, f.now, f.now); err != nil {
		f.t.Fatal(err)
	}
}

func (f *writtenFile) isReadAfter(d time.Duration) bool {
	f.now = f.now.Add(d)
	return f.mayRead(f.path, f.now)
}

func TestGrowingFileIsReadOnlyAFewTimes(t *testing.T) {
	for _, pause := range []time.Duration{time.Second / 2, 3 * time.Second, 8 * time.Second} {
		f, reads := newWrittenFile(t), 0
		for i := range 100 {
			if f.write(strings.Repeat("a record\n", i+1)); f.isReadAfter(pause) {
				reads++
			}
		}
		if reads > 3 {
			t.Errorf("with pauses of %v, it was read %d times", pause, reads)
		}
		if f.isDue(f.path, f.now) || !f.isDue(f.path, f.now.Add(unfinishedSettleTime)) {
			t.Errorf("with pauses of %v, the wait does not end with the writing", pause)
		}
		f.now = f.now.Add(time.Hour)
		if f.write(strings.Repeat("a record\n", 101)); !f.isReadAfter(settleTime) {
			t.Errorf("an hour later, one more record is awaited for long")
		}
	}
}

func TestRewrittenFileIsReadAtOnce(t *testing.T) {
	f := newWrittenFile(t)
	for _, content := range []string{"main 9\n", "main 12\n", "main 15\nsieve 1\n"} {
		if f.write(content); !f.isReadAfter(0) {
			t.Errorf("%q is awaited", content)
		}
	}
}

// As after sudo perf record, nothing tells here that perf has the file open.
func TestRecordingIsReadAsSoonAsPerfFinishesIt(t *testing.T) {
	f, r := newWrittenFile(t), perftest.Recording{Events: []perftest.Event{{Name: "cycles", Fields: perftest.UsualFields}}}
	for i := range uint64(20) {
		r.Sample(0, 1, i, 0x1000, 1)
		if f.write(r.Encode(false)); f.isReadAfter(time.Second/2) && i > 0 {
			t.Fatalf("it was read again with %d samples", i+1)
		}
	}
	if f.write(r.File()); !f.isReadAfter(0) {
		t.Error("the finished file is awaited")
	}
}
