package discover

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

func (f *Finder) fromDebuginfod(buildID, kind string) searchStep {
	return func() []indexer.Info { return f.at(f.download(buildID, kind)...)() }
}

// download returns the path of an "executable" or its "debuginfo", if one of the user's debuginfod servers has it.
func (f *Finder) download(buildID, kind string) []string {
	ids := spellings(buildID)
	if len(ids) == 0 {
		return nil
	}
	valid := func(path string) bool { return hasBuildID(path, buildID) }
	for _, server := range f.options.Debuginfod {
		path, err := f.cache.Download(kind+" "+ids[0], valid, func(file *os.File) error {
			if f.isDown(server) {
				return remote.ErrNotFound
			}
			return remote.Download(f.ctx, file, strings.TrimRight(server, "/")+"/buildid/"+ids[0]+"/"+kind)
		})
		if err == nil {
			return []string{path}
		}
		if !errors.Is(err, remote.ErrNotFound) {
			f.giveUpOn(server, err)
		}
	}
	return nil
}

func (f *Finder) isDown(server string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Contains(f.down, server)
}

// giveUpOn spares the rest of the load another wait for the same server.
func (f *Finder) giveUpOn(server string, err error) {
	f.warn(problem.Problem{
		Code: "debuginfod-failed", Message: fmt.Sprintf("debuginfod server %s: %v", remote.Redact(server), err),
		Cure: "Check the debuginfod setting, and that the cache is on.",
	})
	f.mu.Lock()
	defer f.mu.Unlock()
	f.down = append(f.down, server)
}
