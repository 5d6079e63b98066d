package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/addr"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/history"
	"github.com/hotlens/hotlens/internal/locate"
	"github.com/hotlens/hotlens/internal/problem"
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
	paths, unmatched := locate.Expand(a.Root, patterns)
	var failures []problem.Problem
	for _, pattern := range unmatched {
		paths = append(paths, a.absolute(pattern))
	}
	for _, path := range paths {
		a.note(path)
		info, err := indexer.Identify(path)
		byGlob := !slices.ContainsFunc(patterns, func(p string) bool { return a.absolute(p) == path })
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
		identity, err := history.Identity(indexer.Info{Path: path, BuildID: b.Info().BuildID})
		if err != nil {
			identity = fmt.Sprint(path, l.note(path))
		}
		b.identity += identity + " "
	}
	return b.identity
}

// A build is an attribute.Build, and what keeps it from giving lines.
type build struct {
	*attribute.Build
	flaw *problem.Problem
}

// openBuild opens a binary, and if BOLT wrote it, the binary that it was made from.
func (a *attempt) openBuild(info indexer.Info) (build, error) {
	b, err := a.open(info)
	if err != nil {
		return build{}, err
	}
	if !info.HasBAT {
		return build{attribute.NewBuild(b.Binary), flawOf(b.Info())}, nil
	}
	table, err := decodeBAT(b.file)
	if err != nil {
		return build{attribute.NewBuild(b.Binary), new(problem.From(err))}, nil
	}
	var paired *attribute.Build
	for candidate := range a.finder.BoltInputs(info, a.given) {
		input, err := a.open(candidate)
		if err != nil {
			continue
		}
		if pair, ok := attribute.NewBoltedBuild(b.Binary, table, input.Binary); ok && (paired == nil || input.Info().HasDWARF) {
			if paired = pair; input.Info().HasDWARF {
				break
			}
		}
	}
	if paired == nil {
		return build{attribute.NewBuild(b.Binary), flawOf(b.Info())}, nil
	}
	return build{paired, flawOf(paired.Input.Info())}, nil
}

// ReadBAT returns the translation table of a binary that BOLT wrote.
func ReadBAT(path string) (*bat.Table, error) {
	b, err := indexer.Open(path, indexer.Options{})
	if err != nil {
		return nil, unreadableBinary(path, err)
	}
	defer b.Close()
	return decodeBAT(b)
}

func decodeBAT(b *indexer.Binary) (*bat.Table, error) {
	path := b.Info().Path
	if !b.Info().HasBAT {
		return nil, problem.Problem{Code: codeNoBAT, Path: path, Message: path + " has no BOLT address translation", Cure: cureNoBAT}
	}
	var symbols []bat.Symbol
	for _, s := range b.Symbols().All() {
		symbols = append(symbols, bat.Symbol{Name: s.Name, Address: addr.Bolted(s.Address), Size: s.Size})
	}
	note, err := b.Section(bat.SectionName)
	if err != nil {
		return nil, unreadableBinary(path, err)
	}
	table, err := bat.Decode(note, symbols)
	if err != nil {
		return nil, problem.Problem{Code: codeNoBAT, Path: path, Message: fmt.Sprintf("%s: %v", path, err), Cure: cureNoBAT}
	}
	return table, nil
}
