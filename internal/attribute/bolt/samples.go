package bolt

import (
	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
)

// Sampled returns the address that ran, given the offset in f that perf2bolt made of it. Those
// offsets drift, and from BOLT 19 to 22 they are mistranslated in cold fragments.
func (t *Translation) Sampled(f *indexer.Symbol, offset uint64) (a Address, mistranslated, ok bool) {
	main := t.mains[f]
	if main == nil {
		return 0, false, false
	}
	if a, ok := t.undoTranslation(main, offset); ok {
		return a, false, true
	}
	if a, ok := t.undoMistranslation(main, offset); ok {
		return a, true, true
	}
	for _, fragment := range main.Family()[1:] {
		if a, ok := t.undoTranslation(fragment, offset); ok {
			return a, false, true
		}
	}
	return 0, false, false
}

// undoTranslation returns the instruction of a fragment that perf2bolt would translate to an offset.
func (t *Translation) undoTranslation(fragment *bat.Fragment, offset uint64) (Address, bool) {
	for i, entry := range fragment.Entries {
		end := fragment.Size
		if i+1 < len(fragment.Entries) {
			end = min(end, uint64(fragment.Entries[i+1].Output))
		}
		at := uint64(entry.Output) + offset - uint64(entry.Input)
		address := fragment.Address + Address(at)
		// A jump that BOLT added may seem to be in the next block, whose own instructions come first.
		if offset >= uint64(entry.Input) && at < end && uint64(fragment.Input(address)) == offset && t.startsInstruction(fragment, address) {
			return address, true
		}
	}
	return 0, false
}

// undoMistranslation undoes the fault of perf2bolt 19 and 22, which translate a sample in
// a cold fragment as if it lay beyond the main fragment's last entry.
func (t *Translation) undoMistranslation(main *bat.Fragment, offset uint64) (Address, bool) {
	if len(main.Entries) == 0 || t.table.Layout == bat.Fixed {
		return 0, false
	}
	last := main.Entries[len(main.Entries)-1]
	address := main.Address + Address(offset) + Address(last.Output) - Address(last.Input)
	fragment := t.table.Fragment(address)
	return address, fragment != nil && fragment.Parent == main && fragment != main && t.startsInstruction(fragment, address)
}

func (t *Translation) startsInstruction(fragment *bat.Fragment, a Address) bool {
	_, starts := t.Code(t.FunctionAt(fragment.Address)).Index(a)
	return starts
}
