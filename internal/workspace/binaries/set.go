// Package binaries opens the binaries that a load needs, with their debug files and
// BOLT inputs, and chooses the one that each part of a profile fits best.
// It knows nothing of snapshots or source files.
package binaries

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
)

// Options are the services of the load that a Set is part of.
type Options struct {
	Root     string
	Finder   *discover.Finder
	Store    *history.Store  // may be nil
	Stamps   *regular.Stamps // is told of each file that is looked at
	Progress func(done, total int, format string, args ...any)
}

// A Set is the binaries that are open for one set of profiles.
type Set struct {
	Options
	Given    []indexer.Info // those that the user named
	ctx      context.Context
	opened   map[string]*Binary
	warnings problem.List
}

// A Binary is an open file.
type Binary struct {
	*attribute.Binary
	File     *indexer.Binary
	Debug    string // its separate debug file, if any
	Pinned   bool   // counts refer to it, so it stays open until its Set is closed
	identity string
}

// DebugPath returns the file that has the binary's debug info.
func (b *Binary) DebugPath() string { return cmp.Or(b.Debug, b.Info().Path) }

// NewSet reads the headers of the binaries that the user's paths and globs name. It fails if none of those can be read.
func NewSet(ctx context.Context, o Options, patterns []string) (*Set, error) {
	s := &Set{Options: o, ctx: ctx, opened: map[string]*Binary{}}
	paths, unmatched := discover.Expand(s.Root, patterns)
	for _, pattern := range unmatched {
		paths = append(paths, discover.Absolute(s.Root, pattern))
	}
	for _, path := range withDSYMsOpened(paths) {
		s.Stamps.Note(path)
		info, err := indexer.Identify(path)
		byGlob := !slices.ContainsFunc(patterns, func(p string) bool { return discover.Absolute(s.Root, p) == path })
		if err == nil {
			s.Given = append(s.Given, info)
		} else if !byGlob || len(paths) == 1 {
			s.warnings.Add(Unreadable(path, err))
		}
	}
	if len(s.warnings) > 0 && len(s.Given) == 0 {
		return nil, s.warnings[0]
	}
	return s, nil
}

// Warnings returns what is wrong with the files that have been read so far.
func (s *Set) Warnings() problem.List { return slices.Clone(s.warnings) }

// Open opens a binary, with its debug file if it needs one.
func (s *Set) Open(info indexer.Info) (*Binary, error) {
	if b := s.opened[info.Path]; b != nil && b.Info().Slice != info.Slice {
		return nil, otherSlice(b.Info(), info)
	} else if b != nil {
		return b, nil
	}
	s.Stamps.Note(info.Path)
	b := &Binary{}
	if !info.HasDWARF && !info.HasBAT {
		if path, ok := s.Finder.DebugFile(info, s.Given); ok {
			b.Debug = path
			s.Stamps.Note(path)
		}
	}
	var err error
	b.File, err = indexer.Open(info.Path, indexer.Options{DebugFile: b.Debug, Find: s.Finder.Companions(info), BuildID: info.BuildID})
	if err != nil && b.Debug != "" {
		s.warnings.Add(Unreadable(b.Debug, err))
		b.Debug = ""
		b.File, err = indexer.Open(info.Path, indexer.Options{BuildID: info.BuildID})
	}
	if err != nil {
		return nil, Unreadable(info.Path, err)
	}
	b.Binary = attribute.NewBinary(b.File)
	s.opened[info.Path] = b
	return b, nil
}

// Close closes all the binaries.
func (s *Set) Close() { s.closeExcept(func(*Binary) bool { return false }) }

func (s *Set) closeExcept(keep func(*Binary) bool) {
	for path, b := range s.opened {
		if !keep(b) {
			_ = b.File.Close() // it was only read
			b.Binary, b.File = nil, nil
			delete(s.opened, path)
		}
	}
}

// DropDecoded frees the instructions and tables that the join has decoded.
func (s *Set) DropDecoded() {
	for _, b := range s.opened {
		b.Binary = attribute.NewBinary(b.File)
	}
}

// Of returns the open file behind a binary of a build.
func (s *Set) Of(b *attribute.Binary) *Binary { return s.At(b.Info().Path) }

// At returns the binary that is open at a path, or nil.
func (s *Set) At(path string) *Binary { return s.opened[path] }

// Identity returns what history knows a binary and its debug file by, or "" without a history.
func (s *Set) Identity(b *Binary) string {
	if b.identity != "" || s.Store == nil {
		return b.identity
	}
	for _, path := range slices.Compact([]string{b.Info().Path, b.DebugPath()}) {
		identity, err := s.Store.Identity(indexer.Info{Path: path, BuildID: b.Info().BuildID})
		if err != nil {
			identity = fmt.Sprint(path, s.Stamps.Note(path))
		}
		b.identity += identity + " "
	}
	b.identity += s.machOIdentity(b.Info())
	return b.identity
}

// IsOurs reports whether a binary is in the workspace.
func (s *Set) IsOurs(path string) bool { return fspath.Holds(s.Root, path) }

// IsSystem reports whether a binary came with the operating system, as the C
// library and the shell do. Nearly every profile touches some, and their sources
// and debug info are seldom at hand or wanted.
func (s *Set) IsSystem(path string) bool {
	installed := slices.ContainsFunc([]string{"/lib/", "/lib64/", "/bin/", "/usr/lib/", "/usr/lib64/", "/usr/bin/"}, func(folder string) bool {
		return strings.HasPrefix(filepath.ToSlash(path), folder)
	})
	return (installed || InSharedCache(path)) && !s.IsOurs(path) && !slices.ContainsFunc(s.Given, func(info indexer.Info) bool { return info.Path == path })
}
