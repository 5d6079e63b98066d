package discover

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

const (
	missKind       = "debuginfod miss"
	missLifetime   = 10 * time.Minute // as in elfutils' client
	headersFile    = "DEBUGINFOD_HEADERS_FILE"
	maxHeadersSize = 1 << 20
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
			return f.ask(server, "/buildid/"+ids[0]+"/"+kind, file)
		})
		if err == nil {
			return []string{path}
		}
		if !errors.Is(err, remote.ErrNotFound) && f.ctx.Err() == nil {
			f.warn(problem.Problem{
				Code: "debuginfod-failed", Message: fmt.Sprintf("debuginfod server %s: %v", remote.Redact(server), err),
				Cure: "Check the debuginfod setting, and that the cache is on.",
			})
		}
	}
	return nil
}

// ask writes a server's file, unless the server is down or has lately said that it lacks the file.
func (f *Finder) ask(server, path string, file *os.File) error {
	address, header := strings.TrimRight(server, "/")+path, f.headers()
	key := fmt.Sprint(address, header) // A server may hide files from those without the right headers.
	var missed time.Time
	if data, ok := f.cache.Get(missKind, key); ok && missed.UnmarshalBinary(data) == nil && time.Since(missed).Abs() < missLifetime || f.isDown(server) {
		return remote.ErrNotFound
	}
	err := remote.Download(f.ctx, file, address, header)
	switch {
	case errors.Is(err, remote.ErrNotFound):
		now, _ := time.Now().MarshalBinary() // it fails only for impossible time zones
		f.cache.Put(missKind, key, now)
	case errors.Is(err, remote.ErrRefused): // A server that federates answers 503 for one file while it serves the others.
	case err != nil:
		f.mu.Lock()
		defer f.mu.Unlock()
		f.down = append(f.down, server) // which spares the rest of the load another wait
	}
	return err
}

func (f *Finder) isDown(server string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Contains(f.down, server)
}

// readHeaders reads the HTTP headers for debuginfod servers, one "Name: value" to a line.
func (f *Finder) readHeaders() http.Header {
	path, header := os.Getenv(headersFile), http.Header{}
	if path == "" {
		return nil
	}
	complain := func(what string) {
		f.warn(problem.Problem{Code: "debuginfod-failed", Path: path, Message: what, Cure: "Correct the file that " + headersFile + " names, or unset that."})
	}
	content, err := regular.ReadString(path, maxHeadersSize)
	if err != nil {
		complain(err.Error())
	}
	for i, line := range strings.Split(strings.TrimPrefix(content, "\uFEFF"), "\n") {
		name, value, ok := strings.Cut(strings.TrimSpace(line), ":")
		if ok && name != "" && !strings.ContainsAny(name, " \t#") {
			header.Add(name, strings.TrimSpace(value))
		} else if name != "" && name[0] != '#' { // The line may hold a secret, so it is not quoted.
			complain(fmt.Sprintf("%s:%d: want NAME: VALUE", path, i+1))
		}
	}
	return header
}
