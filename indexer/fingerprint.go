package indexer

import (
	"cmp"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/indexer/internal/code"
	"github.com/hotlens/hotlens/indexer/internal/fingerprint"
	"github.com/hotlens/hotlens/internal/base/order"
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
	err = b.readCode(s, func(architecture code.Architecture, text, tables []byte) {
		sum = image.Of(architecture, fingerprint.Function{Name: s.Name, File: s.File, Address: uint64(s.Address)}, text)
		sum ^= uint64(crc32.ChecksumIEEE(tables)) // they hold distances within the function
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
	starts, least := make([]uint64, 0, len(all)), make([]int, 0, len(all))
	for i := range symbols.layout.Ascending {
		if last := len(starts) - 1; last < 0 || starts[last] != uint64(all[i].Address) {
			starts, least = append(starts, uint64(all[i].Address)), append(least, i)
		} else if cmp.Or(strings.Compare(all[i].Name, all[least[last]].Name), i-least[last]) < 0 {
			least[last] = i
		}
	}
	index := order.NewIndex(starts)
	return func(address uint64) (fingerprint.Function, bool) {
		i := index.Floor(address)
		if i < 0 || starts[i] != address {
			holder := symbols.At(Address(address))
			if holder == nil {
				return fingerprint.Function{}, false
			}
			i = index.Floor(uint64(holder.Address))
		}
		s := &all[least[i]]
		return fingerprint.Function{Name: s.Name, File: s.File, Address: uint64(s.Address)}, true
	}
}
