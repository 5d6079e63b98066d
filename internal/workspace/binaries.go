package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

// A binary is a file that the load has open.
type binary struct {
	*attribute.Binary
	file     *indexer.Binary
	debug    string // its separate debug file, if any
	identity string // see attempt.identity
	used     bool   // by a tally, so that it must stay open
}

func (b *binary) debugPath() string {
	return cmp.Or(b.debug, b.Info().Path)
}

// identifyGiven reads the headers of the binaries that the user named.
func (a *attempt) identifyGiven(patterns []string) error {
	paths, unmatched := discover.Expand(a.Root, patterns)
	var failures []problem.Problem
	for _, pattern := range unmatched {
		paths = append(paths, discover.Absolute(a.Root, pattern))
	}
	for _, path := range paths {
		a.note(path)
		info, err := indexer.Identify(path)
		byGlob := !slices.ContainsFunc(patterns, func(p string) bool { return discover.Absolute(a.Root, p) == path })
		if err == nil {
			a.given = append(a.given, info)
		} else if !byGlob || len(paths) == 1 {
			failures = append(failures, unreadableBinary(path, err))
		}
	}
	if len(failures) > 0 && len(a.given) == 0 {
		return failures[0]
	}
	for _, failure := range failures {
		a.warn(failure)
	}
	return nil
}

func unreadableBinary(path string, err error) problem.Problem {
	if errors.Is(err, fs.ErrNotExist) {
		return problem.Problem{Code: codeBinaryMissing, Path: path, Message: path + ": no such binary", Cure: "Build it, or correct the path."}
	}
	if errors.Is(err, fs.ErrPermission) {
		return problem.Problem{Code: codeBinaryUnreadable, Path: path, Message: path + ": permission denied", Cure: "Make it readable, or name a copy."}
	}
	message := err.Error()
	if !strings.Contains(message, path) {
		message = path + ": " + message
	}
	return problem.Problem{
		Code: codeBinaryUnreadable, Path: path, Message: message,
		Cure: "Name the linked ELF program or library that was profiled; if it is cut short, build or copy it again.",
	}
}

// open opens a binary, with its debug file if it needs one.
func (a *attempt) open(info indexer.Info) (*binary, error) {
	if b := a.opened[info.Path]; b != nil {
		return b, nil
	}
	a.note(info.Path)
	b := &binary{}
	if !info.HasDWARF && !info.HasBAT {
		if path, ok := a.finder.DebugFile(info, a.given); ok {
			b.debug = path
			a.note(path)
		}
	}
	var err error
	b.file, err = indexer.Open(info.Path, indexer.Options{DebugFile: b.debug, Find: a.finder.Companions(info)})
	if err != nil && b.debug != "" {
		a.warn(unreadableBinary(b.debug, err))
		b.debug = ""
		b.file, err = indexer.Open(info.Path, indexer.Options{})
	}
	if err != nil {
		return nil, unreadableBinary(info.Path, err)
	}
	b.Binary = attribute.NewBinary(b.file)
	a.opened[info.Path] = b
	return b, nil
}

// closeExcept closes the open binaries but for those that keep, if not nil, wants.
func (l *loader) closeExcept(keep func(*binary) bool) {
	for path, b := range l.opened {
		if keep == nil || !keep(b) {
			_ = b.file.Close() // it was only read
			b.Binary, b.file = nil, nil
			delete(l.opened, path)
		}
	}
}

// of returns the open file behind a binary of a build.
func (l *loader) of(b *attribute.Binary) *binary { return l.opened[b.Info().Path] }

// identity returns what history knows a binary by, with its debug file; "" without a history.
func (l *loader) identity(b *binary) string {
	if b.identity != "" || l.store == nil {
		return b.identity
	}
	for _, path := range slices.Compact([]string{b.Info().Path, b.debugPath()}) {
		identity, err := l.store.Identity(indexer.Info{Path: path, BuildID: b.Info().BuildID})
		if err != nil {
			identity = fmt.Sprint(path, l.note(path))
		}
		b.identity += identity + " "
	}
	return b.identity
}
