package profile

import "github.com/hotlens/hotlens/internal/base/saturate"

// An Entry is a stretch of a text profile that names a place.
type Entry struct {
	Start, End int    // in bytes
	Name       string // the function or address, as the profile spells it
	Place      Place  // one of the Places that Read returns for the same text
	Count      uint64 // of its record; in an outline, of all the function's records
}

// EntryAt returns the entry of a text profile that a byte offset lies in.
// If it lies between entries, the result is the nearest one of the same record.
func EntryAt(text string, offset int) (Entry, bool) {
	f, _ := formatOfText(text)
	if f.entryAt == nil || offset < 0 || offset > len(text) {
		return Entry{}, false
	}
	return f.entryAt(text, offset)
}

// Outline returns the first entry of each function of a text profile, in order.
func Outline(text string) []Entry {
	f, _ := formatOfText(text)
	if f.outline == nil {
		return nil
	}
	return f.outline(text)
}

func formatOfText(text string) (format, bool) {
	h := head{text: text[:min(len(text), sniffSize)], whole: len(text) <= sniffSize}
	return h.format()
}

// nearest picks from the entries of a record, whose offsets are relative to
// start, the last that begins at or before offset, or else the first.
func nearest(entries []Entry, start, offset int, count uint64) Entry {
	e := entries[0]
	for _, next := range entries[1:] {
		if start+next.Start <= offset {
			e = next
		}
	}
	return e.in(start, count)
}

// in completes an entry whose offsets are relative to the line at start.
func (e Entry) in(start int, count uint64) Entry {
	e.Start, e.End, e.Count = start+e.Start, start+e.End, count
	return e
}

// An outline gathers entries by name.
type outline struct {
	entries []Entry
	index   map[string]int
}

func (o *outline) add(e Entry) {
	if i, ok := o.index[e.Name]; ok {
		saturate.Grow(&o.entries[i].Count, e.Count)
		return
	}
	if o.index == nil {
		o.index = map[string]int{}
	}
	o.index[e.Name] = len(o.entries)
	o.entries = append(o.entries, e)
}
