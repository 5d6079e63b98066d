package indexer

import (
	"context"
	"sync"

	"github.com/hotlens/hotlens/indexer/internal/lsda"
)

// A Range is the code from Start up to End.
type Range struct{ Start, End Address }

type lazyTables struct {
	once   sync.Once
	tables lsda.Tables
}

// Guarded returns the parts of a function, in order, where an exception leads to a landing pad of its own.
func (b *Binary) Guarded(s Symbol) ([]Range, error) {
	var ranges []Range
	err := b.read(b.file, func() error {
		exceptions := b.loaded(".gcc_except_table")
		if exceptions.Data == nil {
			return nil
		}
		b.exceptions.once.Do(func() { b.exceptions.tables = lsda.ReadFrames(b.loaded(".eh_frame")) })
		for _, r := range b.exceptions.tables.Guarded(uint64(s.Address), exceptions) {
			ranges = append(ranges, Range{Address(r.Start), Address(r.End)})
		}
		return nil
	})
	return ranges, err
}

// loaded returns the mapped bytes of a section, or none if it is absent or cut. Read them only within b.read.
func (b *Binary) loaded(name string) lsda.Section {
	section := b.file.Section(name)
	if section == nil {
		return lsda.Section{}
	}
	data, _ := b.file.Content(context.Background(), name)
	return lsda.Section{Address: section.Address, Data: data}
}
