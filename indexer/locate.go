package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer/internal/dwarf"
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
		if plain[i] = uint64(a); i > 0 && a <= addresses[i-1] {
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
	functions, done := functionSet{}, 0
	err := b.query(ctx, func(data *dwarf.Data) error {
		lost, err := data.Locate(ctx, plain, func(answers *dwarf.Answers) {
			result.add(answers, functions)
			done += len(answers.Locations)
			progress(done, len(addresses))
		})
		for _, e := range lost {
			result.Unreadable = append(result.Unreadable, fmt.Errorf("%s: %w", b.debug.Path, e))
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

func (l *Locations) add(answers *dwarf.Answers, set functionSet) {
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
type functionSet map[Function]*Function

func (s functionSet) intern(f dwarf.Function) *Function {
	if known := s[Function{string(f.Symbol), (*File)(f.File), f.Line}]; known != nil {
		return known
	}
	added := &Function{string(f.Symbol), (*File)(f.File), f.Line}
	s[*added] = added
	return added
}

// A Declaration is a function that has code in the binary.
type Declaration struct {
	Function *Function
	Address  Address // the entry of an out-of-line copy; 0 if the function is only inlined
}

// Declarations returns the functions whose symbols are wanted, once for each
// out-of-line copy, in order of symbol, file, line and address. Calls of wanted do not overlap.
// It reads all units, and passes over those that Locate would call unreadable.
func (b *Binary) Declarations(ctx context.Context, wanted func(symbol string) bool) ([]Declaration, error) {
	functions, copies := functionSet{}, map[*Function][]Address{}
	err := b.query(ctx, func(data *dwarf.Data) error {
		_, err := data.Declarations(ctx, func(found []dwarf.Declaration) {
			for _, d := range found {
				if len(d.Symbol) > 0 && wanted(string(d.Symbol)) {
					f := functions.intern(d.Function)
					if d.Address != 0 {
						copies[f] = append(copies[f], Address(d.Address))
					}
				}
			}
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	var all []Declaration
	for _, f := range functions {
		if len(copies[f]) == 0 {
			all = append(all, Declaration{Function: f})
		}
		for _, address := range copies[f] {
			all = append(all, Declaration{f, address})
		}
	}
	slices.SortFunc(all, compareDeclarations)
	return slices.Compact(all), nil
}

func compareDeclarations(a, b Declaration) int {
	f, g := a.Function, b.Function
	if order := strings.Compare(f.Symbol, g.Symbol); order != 0 {
		return order
	}
	path := func(f *Function) string { return cmp.Or(f.File, &File{}).Path }
	return cmp.Or(strings.Compare(path(f), path(g)), cmp.Compare(f.Line, g.Line), cmp.Compare(a.Address, b.Address))
}

// query runs ask on the debug info, which is loaded on first use.
func (b *Binary) query(ctx context.Context, ask func(*dwarf.Data) error) error {
	err := b.read(b.debug, func() error {
		data, err := b.loadDWARF(ctx)
		if err != nil {
			return err
		}
		return ask(data)
	})
	return cmp.Or(ctx.Err(), err)
}

func (b *Binary) loadDWARF(ctx context.Context) (_ *dwarf.Data, err error) {
	b.loading.Lock()
	defer b.loading.Unlock()
	if b.dwarf == nil {
		search := dwarf.Search{Beside: []string{b.file.Path, b.debug.Path}}
		if b.find != nil {
			search.Find = func(name, buildID string) []string { return b.find(Companion{name, buildID}) }
		}
		b.dwarf, err = dwarf.Load(ctx, b.debug, search)
	}
	return b.dwarf, err
}
