package workspace

import (
	"fmt"
	"path/filepath"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
)

// locateAll reads from debug info the source of all that has not been located yet.
func (a *attempt) locateAll() error {
	if err := a.ctx.Err(); err != nil {
		return err
	}
	a.dropRecords()
	a.preview()
	for module, o := range a.origins {
		if o.binary == nil {
			continue
		}
		err := a.tally.Locate(module, func(addresses []indexer.Address) ([]indexer.Location, error) {
			return a.locate(o.binary, addresses)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// dropRecords frees what only the join needed, before debug info takes its share of memory.
func (a *attempt) dropRecords() {
	for _, file := range a.files {
		file.Series = nil
		if a.CountsOnly || file.Lines == nil {
			file.Places = nil
		}
	}
	for _, b := range a.opened {
		b.Binary = attribute.NewBinary(b.file)
	}
}

// preview shows the functions' heat, if reading debug info will take a while.
func (a *attempt) preview() {
	const slowToRead = 64 << 20
	var size int64
	for _, o := range a.origins {
		if o.binary != nil {
			size += a.note(o.binary.debugPath()).Size
		}
	}
	if a.Preview != nil && size > slowToRead {
		a.describe()
		partial := *a.snapshot
		partial.Root, partial.Settings, partial.Partial = a.Root, a.Settings, true
		partial.Heat, _ = heat.Of(a.tally, heat.Options{Names: a.names})
		a.Preview(&partial)
	}
}

// locate returns the source of some addresses. Debug info that cannot be read costs only its own lines.
func (a *attempt) locate(b *binary, addresses []indexer.Address) ([]indexer.Location, error) {
	if !b.Info().HasDWARF {
		return make([]indexer.Location, len(addresses)), nil
	}
	path := b.debugPath()
	progress := func(done, total int) {
		a.progress(done, total, "Reading the debug info of %s", filepath.Base(b.Info().Path))
	}
	progress(0, 0)
	located, err := a.store.Locate(a.identity(b), addresses, func(missing []indexer.Address) (*indexer.Locations, error) {
		return b.file.Locate(a.ctx, missing, progress)
	})
	if isCancelled(err) {
		return nil, err
	} else if err != nil {
		located = &indexer.Locations{Of: make([]indexer.Location, len(addresses)), Unreadable: []error{err}}
	}
	if n := len(located.Unreadable); n > 0 {
		message := fmt.Sprintf("%s: part of the debug info cannot be read: %v", path, located.Unreadable[0])
		if n > 1 {
			message += fmt.Sprintf(" (and %d more)", n-1)
		}
		a.warn(problem.Problem{
			Code: codeDebugUnreadable, Path: path, Message: message,
			Cure: "Put its .dwo, .dwp or dwz files beside it, or build it again.",
		})
	}
	return located.Of, nil
}
