package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
)

// The writer closes the file after each record, so that no system can tell that it is at work.
func TestProfileThatKeepsGrowingIsAwaited(t *testing.T) {
	e, p := open(t)
	path := filepath.Join(p.root, "branch.fdata")
	fdata := read(t, path)
	line, _ := callOfSieve(t, fdata)
	record := strings.Split(fdata, "\n")[line-1] + "\n"

	stop, writer := make(chan struct{}), sync.WaitGroup{}
	stopWriter := sync.OnceFunc(func() { close(stop); writer.Wait() })
	defer stopWriter()
	writer.Go(func() {
		for {
			if f, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0); err == nil { // a failure shows below
				_, _ = f.WriteString(record)
				f.Close()
			}
			select {
			case <-stop:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})
	awaitStatus(e, func(s runStatus) bool { return s.Summary.Title == "waiting for branch.fdata" })
	equal(t, "a count that stays", e.Hints(p.main)[28], "1.0K")
	stopWriter()

	whole := connect(t).OpenFolder(p.root, using("branch.fdata")).Total
	e.AwaitLoad(func(f lsptest.Folder) bool { return f.State == "ready" && f.Total == whole })
}
