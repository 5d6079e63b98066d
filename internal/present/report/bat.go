package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// BAT writes BOLT's translation tables, fragment by fragment.
func BAT(w io.Writer, translation *bat.Table, st Style) error {
	p := newPage(w, st, "")
	p.field("Layout", cell{text: string(translation.Layout)})
	p.field("Size", cell{text: wording.Plural(len(translation.Fragments), "fragment")})
	for _, f := range translation.Fragments {
		p.heading(describeFragment(f))
		if f.Hash != 0 {
			p.note(fmt.Sprintf("%s in the input, hash %s", wording.Plural(int(f.Blocks), "block"), hex(f.Hash)))
		}
		if len(f.SecondaryEntries) > 0 {
			offsets := make([]string, len(f.SecondaryEntries))
			for i, offset := range f.SecondaryEntries {
				offsets[i] = hex(offset)
			}
			p.note("other entry points at input offsets " + strings.Join(offsets, ", "))
		}
		t := newTable(column{"output", right}, column{"input", right}, column{"kind", left}, column{"block", right}, column{"hash", left})
		for _, e := range f.Entries {
			kind, index, hash := cell{text: "block"}, cell{}, cell{}
			if e.Branch {
				kind = cell{"branch", faint}
			} else if e.BlockHash != 0 {
				index, hash = cell{text: strconv.Itoa(int(e.BlockIndex))}, cell{hex(e.BlockHash), faint}
			}
			t.add(cell{text: hex(e.Output)}, cell{text: hex(e.Input)}, kind, index, hash)
		}
		if len(f.Entries) > 0 {
			p.table(t)
		}
	}
	return p.finish()
}

func describeFragment(f *bat.Fragment) string {
	s := fmt.Sprintf("%s at %s, %s", cmp.Or(f.Name, "(no symbol)"), hex(f.Address), wording.Plural(f.Size, "byte"))
	if f.Kind != bat.Main {
		s += fmt.Sprintf(", %s part of %s", f.Kind, cmp.Or(f.Parent.Name, hex(f.Parent.Address)))
	}
	return s
}

type batDocument struct {
	Version   int              `json:"version"`
	Layout    bat.Layout       `json:"layout"`
	Fragments []fragmentRecord `json:"fragments"`
}

type fragmentRecord struct {
	Symbol           string        `json:"symbol"`
	Address          string        `json:"address"`
	Size             uint64        `json:"size"`
	Kind             string        `json:"kind"`
	Parent           string        `json:"parent,omitempty"`
	ParentAddress    string        `json:"parentAddress,omitempty"`
	Hash             string        `json:"hash,omitempty"`
	Blocks           uint32        `json:"blocks,omitempty"`
	SecondaryEntries []uint32      `json:"secondaryEntries"`
	Entries          []entryRecord `json:"entries"`
}

type entryRecord struct {
	Output uint32  `json:"output"`
	Input  uint32  `json:"input"`
	Branch bool    `json:"branch,omitempty"`
	Block  *uint32 `json:"block,omitempty"`
	Hash   string  `json:"hash,omitempty"`
}

// BATJSON writes BOLT's translation tables as JSON.
func BATJSON(w io.Writer, translation *bat.Table) error {
	d := batDocument{Version: jsonVersion, Layout: translation.Layout, Fragments: make([]fragmentRecord, len(translation.Fragments))}
	for i, f := range translation.Fragments {
		d.Fragments[i] = newFragmentRecord(f)
	}
	return encode(w, d)
}

func newFragmentRecord(f *bat.Fragment) fragmentRecord {
	r := fragmentRecord{
		Symbol: f.Name, Address: hex(f.Address), Size: f.Size, Kind: f.Kind.String(), Blocks: f.Blocks,
		SecondaryEntries: append([]uint32{}, f.SecondaryEntries...), Entries: make([]entryRecord, len(f.Entries)),
	}
	if f.Kind != bat.Main {
		r.Parent, r.ParentAddress = f.Parent.Name, hex(f.Parent.Address)
	}
	if f.Hash != 0 {
		r.Hash = hex(f.Hash)
	}
	for i, e := range f.Entries {
		r.Entries[i] = entryRecord{Output: e.Output, Input: e.Input, Branch: e.Branch}
		if e.BlockHash != 0 {
			r.Entries[i].Block, r.Entries[i].Hash = &f.Entries[i].BlockIndex, hex(e.BlockHash)
		}
	}
	return r
}
