package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"

	"github.com/hotlens/hotlens/indexer/internal/dwarf"
	"github.com/hotlens/hotlens/internal/base/slab"
	"github.com/hotlens/hotlens/internal/objfile"
)

// Locations are the answers to one batch of addresses.
type Locations struct {
	Of []Location // parallel to the addresses
	// Unreadable has an error for each unit or companion file that was lost, which names it.
	// A unit whose line table could be read still gives positions, but no scopes.
	Unreadable []error
}

// Locate finds the source of addresses, which must be ascending and distinct.
// A batch reads each unit once, so one large batch is much cheaper than many small ones.
// Within it, equal files and equal functions are one pointer.
// Progress may be nil; its calls count addresses and do not overlap.
func (b *Binary) Locate(ctx context.Context, addresses []Address, progress func(done, total int)) (*Locations, error) {
	plain := make([]uint64, len(addresses))
	for i, a := range addresses {
		plain[i] = uint64(a)
		if i > 0 && a <= addresses[i-1] {
			return nil, errors.New("the addresses to locate are not ascending and distinct")
		}
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	result := &Locations{Of: make([]Location, len(addresses))}
	if len(addresses) == 0 {
		return result, nil
	}
	if b.goTable != nil && !b.info.HasDWARF {
		if err := cmp.Or(b.locateInGoTable(ctx, addresses, result.Of), ctx.Err()); err != nil {
			return nil, err
		}
		progress(len(addresses), len(addresses))
		return result, nil
	}
	if b.debugMap != nil {
		if err := b.locateInObjects(ctx, addresses, result); err != nil {
			return nil, err
		}
		progress(len(addresses), len(addresses))
		return result, nil
	}
	functions, done := newFunctionSet(), 0
	err := b.query(ctx, func(data *dwarf.Data) error {
		lost, err := data.Locate(ctx, plain, func(answers *dwarf.Answers) {
			result.add(answers, functions)
			done += len(answers.Locations)
			progress(done, len(addresses))
		})
		for _, e := range lost {
			result.Unreadable = append(result.Unreadable, fmt.Errorf("%s: %w", b.dwarfFile().Path, e))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if done < len(addresses) {
		progress(len(addresses), len(addresses))
	}
	return result, nil
}

func (l *Locations) add(answers *dwarf.Answers, set *functionSet) {
	functions := make([]*Function, len(answers.Functions))
	for i, f := range answers.Functions {
		functions[i] = set.intern(f)
	}
	scopes := make([]Scope, len(answers.Scopes))
	scope := func(i int32) *Scope {
		if i == dwarf.None {
			return nil
		}
		return &scopes[i]
	}
	for i, s := range answers.Scopes {
		scopes[i] = Scope{Function: functions[s.Function], Parent: scope(s.Parent), Call: position(s.Call)}
	}
	for _, found := range answers.Locations {
		l.Of[found.Index] = Location{Position: position(found.Position), Scope: scope(found.Scope)}
	}
}

func position(p dwarf.Position) Position {
	return Position{File: (*File)(p.File), Line: p.Line, Column: p.Column, Discriminator: p.Discriminator}
}

// A functionSet interns functions, and copies their names out of the mapped file.
type functionSet struct {
	seed   maphash.Seed
	byHash map[uint64]*Function // a growing map would read thousands of long names again
	all    slab.Slab[Function]
}

func newFunctionSet() *functionSet {
	return &functionSet{seed: maphash.MakeSeed(), byHash: map[uint64]*Function{}}
}

func (s *functionSet) intern(f dwarf.Function) *Function {
	function := Function{File: (*File)(f.File), Line: f.Line, ClassFile: (*File)(f.ClassFile), ClassLine: f.ClassLine}
	hash := maphash.Bytes(s.seed, f.Symbol) ^ maphash.Comparable(s.seed, function)
	if known := s.byHash[hash]; known != nil && known.Symbol == string(f.Symbol) {
		if function.Symbol = known.Symbol; function == *known {
			return known
		}
	}
	function.Symbol = string(f.Symbol)
	added := s.all.Add(function)
	s.byHash[hash] = added
	return added
}

// query runs ask on the debug info, which is loaded on first use.
func (b *Binary) query(ctx context.Context, ask func(*dwarf.Data) error) error {
	err := b.read(b.dwarfFile(), func() error {
		data, err := b.loadDWARF(ctx)
		if err != nil {
			return err
		}
		return ask(data)
	})
	return cmp.Or(ctx.Err(), err)
}

func (b *Binary) dwarfFile() *objfile.Mapped {
	if b.debug.Header().HasDWARF {
		return b.debug
	}
	return b.file
}

func (b *Binary) loadDWARF(ctx context.Context) (_ *dwarf.Data, err error) {
	b.loading.Lock()
	defer b.loading.Unlock()
	if b.dwarf == nil {
		search := dwarf.Search{Beside: []string{b.file.Path, b.debug.Path}}
		if b.find != nil {
			search.Find = func(name, buildID string) []string { return b.find(Companion{name, buildID}) }
		}
		b.dwarf, err = dwarf.Load(ctx, b.dwarfFile(), search)
	}
	return b.dwarf, err
}
