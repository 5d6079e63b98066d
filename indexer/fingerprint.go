package indexer

import (
	"sync"

	"github.com/hotlens/hotlens/indexer/internal/code"
	"github.com/hotlens/hotlens/indexer/internal/fingerprint"
)

// Fingerprint returns a hash of a function's machine code that survives a relink.
//
// It is equal for code that is the same but for its place and the places of what it
// refers to, and then the instructions lie at the same offsets. It changes with any
// opcode, register, constant or inner branch, with the name of a callee or variable,
// and with the numbers, strings and jump tables that the code reads from constant
// data. Where an address cannot be explained, as in a stripped binary, it changes
// when that address does. It does not cover what the callees do.
func (b *Binary) Fingerprint(s Symbol) (uint64, error) {
	image, err := b.image.of(b)
	if err != nil {
		return 0, err
	}
	var sum uint64
	err = b.readCode(s, func(architecture code.Architecture, text []byte) {
		sum = image.Of(architecture, fingerprint.Function{Name: s.Name, File: s.File, Address: uint64(s.Address)}, text)
	})
	return sum, err
}

// A lazyImage is read when the first fingerprint needs it.
type lazyImage struct {
	once  sync.Once
	image *fingerprint.Image
	err   error
}

func (l *lazyImage) of(b *Binary) (*fingerprint.Image, error) {
	l.once.Do(func() {
		l.err = b.read(b.file, func() (err error) {
			l.image, err = fingerprint.NewImage(b.file, b.symbolFile(), functionFinder(b.symbols))
			return err
		})
	})
	return l.image, l.err
}

// functionFinder names each function by its alphabetically first alias, since links may order aliases differently.
func functionFinder(symbols *Symbols) func(address uint64) (fingerprint.Function, bool) {
	all := symbols.All()
	least := make(map[Address]*Symbol, len(all))
	for i := range all {
		s := &all[i]
		if other := least[s.Address]; other == nil || s.Name < other.Name {
			least[s.Address] = s
		}
	}
	return func(address uint64) (fingerprint.Function, bool) {
		s := least[Address(address)]
		if s == nil {
			s = symbols.At(Address(address))
			if s == nil {
				return fingerprint.Function{}, false
			}
			s = least[s.Address]
		}
		return fingerprint.Function{Name: s.Name, File: s.File, Address: uint64(s.Address)}, true
	}
}
