// Package discover finds profiles, binaries, debug files and sources on disk. It
// reads no more of a profile or binary than its head and notes, so it does not
// know whether one is whole, or whether a profile's records fit a binary.
package discover

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/cache"
)

// Options are the settings that bear on where files are.
type Options struct {
	SourceMap  map[string]string // recorded path prefix to local path prefix
	Debuginfod []string          // server URLs; none means no network
	CacheDir   string
}

// A Finder answers the questions of one load, and remembers what it saw of the
// disk. It lists the tree only if a question needs that. It is safe for concurrent use.
type Finder struct {
	ctx      context.Context // of the load
	root     string
	realRoot string // with symbolic links resolved
	options  Options
	cache    *cache.Cache
	limits   limits
	debugDir string // where distributions install debug files

	tree      func() *tree                // without the third-party folders
	named     func() map[string][]file    // all files by base name, third-party ones too
	inventory func() inventory            // the profiles and binaries of the tree
	binaries  func() []sniffed            // only the binaries
	golang    func() *goEnv               // where Go keeps sources
	headers   func() http.Header          // for debuginfod
	infos     memo[string, *indexer.Info] // by path; nil for what is no ELF file
	beside    memo[string, []binary]      // by folder
	goModules memo[string, goModule]      // by folder
	sums      memo[string, []string]      // of sources, by path

	mu              sync.Mutex
	walked          bool
	sniffed         bool
	sniffedBinaries bool
	down            []string // debuginfod servers that failed
	warnings        []problem.Problem
}

// limits bound the work on one tree.
type limits struct{ entries, heads int }

const (
	maxEntries = 2_000_000
	maxHeads   = 100_000
)

// New returns a Finder for the folder root, an absolute path. Once ctx ends, its answers are incomplete.
func New(ctx context.Context, root string, o Options) *Finder {
	root = filepath.Clean(root)
	f := &Finder{
		ctx: ctx, root: root, realRoot: fspath.Real(root), options: o, cache: cache.Open(o.CacheDir),
		limits: limits{maxEntries, maxHeads}, debugDir: "/usr/lib/debug",
	}
	f.tree = sync.OnceValue(f.walk)
	f.named = sync.OnceValue(f.indexNames)
	f.inventory = sync.OnceValue(f.sniffTree)
	f.binaries = sync.OnceValue(f.findBinaries)
	f.golang = sync.OnceValue(f.readGoEnv)
	f.headers = sync.OnceValue(f.readHeaders)
	return f
}

// Warnings returns what has gone wrong so far.
func (f *Finder) Warnings() []problem.Problem {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.SortedFunc(slices.Values(f.warnings), func(a, b problem.Problem) int { return strings.Compare(a.Message, b.Message) })
}

func (f *Finder) warn(p problem.Problem) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Contains(f.warnings, p) {
		f.warnings = append(f.warnings, p)
	}
}

func (f *Finder) mark(flag *bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	*flag = true
}

// A memo computes each key's value once. The zero value is ready.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func(K) V) V {
	stored, ok := m.values.Load(key)
	if !ok {
		stored, _ = m.values.LoadOrStore(key, sync.OnceValue(func() V { return compute(key) }))
	}
	value, _ := stored.(func() V)
	return value()
}

// userDir returns the folder that an environment variable names, or else its default in the home folder.
func userDir(variable, inHome string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, inHome)
}
