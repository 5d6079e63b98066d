package binaries

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// Locate returns the source of some addresses. Debug info that cannot be read costs only its own lines.
func (s *Set) Locate(b *Binary, addresses []indexer.Address) ([]indexer.Location, error) {
	if !b.Info().HasLines() {
		return make([]indexer.Location, len(addresses)), nil
	}
	path := b.DebugPath()
	progress := func(done, total int) {
		s.Progress(done, total, "Reading the debug info of %s", filepath.Base(b.Info().Path))
	}
	progress(0, 0)
	located, err := s.Store.Locate(s.Identity(b), addresses, func(missing []indexer.Address) (*indexer.Locations, error) {
		return b.File.Locate(s.ctx, missing, progress)
	})
	if err != nil && s.ctx.Err() != nil {
		return nil, err
	} else if err != nil {
		located = &indexer.Locations{Of: make([]indexer.Location, len(addresses)), Unreadable: []error{err}}
	}
	if n := len(located.Unreadable); n > 0 {
		message := fmt.Sprintf("%s: part of the debug info cannot be read: %v", path, located.Unreadable[0])
		if n > 1 {
			message += fmt.Sprintf(" (and %d more)", n-1)
		}
		cure := "Put its .dwo, .dwp or dwz files beside it, or build it again."
		s.warnings.Add(problem.Problem{
			Code: "debug-info-unreadable", Path: path, Message: message,
			Cure: cmp.Or(problem.From(located.Unreadable[0]).Cure, cure),
		})
	}
	return located.Of, nil
}

// LocateWith locates two ascending lists of addresses in one batch, which reads each unit once.
func (s *Set) LocateWith(b *Binary, addresses, extra []indexer.Address) (of, ofExtra []indexer.Location, err error) {
	if len(extra) == 0 {
		of, err = s.Locate(b, addresses)
		return of, nil, err
	}
	all := union(addresses, extra)
	locations, err := s.Locate(b, all)
	of, ofExtra = make([]indexer.Location, 0, len(addresses)), make([]indexer.Location, 0, len(extra))
	for i, location := range locations {
		if len(of) < len(addresses) && all[i] == addresses[len(of)] {
			of = append(of, location)
		} else {
			ofExtra = append(ofExtra, location)
		}
	}
	return of, ofExtra, err
}

// union merges two ascending lists.
func union(a, b []indexer.Address) []indexer.Address {
	all := make([]indexer.Address, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0] < a[0] {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	return slices.Compact(append(append(all, a...), b...))
}

// debugInfo reads a binary's debug info and probes for the join.
type debugInfo struct {
	set    *Set
	binary *Binary
}

func (d debugInfo) Locate(addresses []indexer.Address) ([]indexer.Location, error) {
	if len(addresses) == 0 {
		return nil, nil
	}
	return d.set.Locate(d.binary, addresses)
}

func (d debugInfo) Declarations(wanted func(symbol string) bool) ([]indexer.Declaration, error) {
	if !d.binary.Info().HasDWARF {
		return nil, nil
	}
	return d.binary.File.Declarations(d.set.ctx, wanted)
}

func (d debugInfo) Probes() (*indexer.Probes, error) { return d.binary.File.Probes(d.set.ctx) }
