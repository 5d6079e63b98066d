package indexer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer/internal/dwarf"
)

// A Declaration is a function that has code in the binary.
type Declaration struct {
	Function *Function
	Address  Address // the entry of an out-of-line copy; 0 if the function is only inlined
}

// Declarations returns the functions whose symbols are wanted, once for each
// out-of-line copy, in order of symbol, file, line and address. Calls of wanted do not overlap.
// It reads all units, and passes over those that Locate would call unreadable. It follows no debug map.
func (b *Binary) Declarations(ctx context.Context, wanted func(symbol string) bool) ([]Declaration, error) {
	functions, copies := newFunctionSet(), map[*Function][]Address{}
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
	for f := range functions.all.All() {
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
