package boltyaml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Decode reads a profile. Any error is an *Error.
//
// If the text uses a part of YAML that BOLT does not write, the spans have only their lines right.
func Decode(text string) (*Document, error) {
	if err := checkEnd(text); err != nil {
		return nil, err
	}
	doc, err := decode(text, nil)
	if err != nil && err.Fault == Malformed {
		if plain, ok := simplify(text); ok {
			doc, err = decode(plain, nil)
		}
	}
	if err != nil {
		return nil, err
	}
	return doc, nil
}

// Skim reads a profile up to any error, and of its blocks only those of the function at an offset.
func Skim(text string, offset int) *Document {
	doc, _ := decode(text, func(s Span) bool { return s.Holds(offset) })
	return doc
}

// checkEnd looks for the line that BOLT ends with. Without it a cut between two
// lines would pass. A tool that has saved the file anew drops both markers.
func checkEnd(text string) *Error {
	if !newScanner(text).passMarker("---") || strings.LastIndex(text, "\n...") >= 0 {
		return nil
	}
	line := strings.Count(strings.TrimRight(text, " \t\r\n\x00"), "\n") + 1
	return &Error{Line: line, Reason: `the file is cut short: it lacks its last line, "..."`, Fault: Cut}
}

type decoder struct {
	*scanner
	Document
	wanted func(blocks Span) bool // nil for all

	// Lists are gathered here, and then copied at their final size.
	blocks     []Block
	successors []Successor
	calls      []Call
}

func decode(text string, wanted func(Span) bool) (*Document, *Error) {
	d := &decoder{scanner: newScanner(text), Document: Document{DepthFirst: true}, wanted: wanted}
	d.passMarker("---")
	versioned := false
	for key := range d.mapping {
		switch key {
		case "header":
			versioned = d.header()
		case "functions":
			for range d.sequence {
				d.Functions = append(d.Functions, d.function())
			}
		case "pseudo_probe_desc":
			d.descriptors()
		default:
			d.skip()
		}
	}
	d.finish(versioned)
	d.nameProbes()
	return &d.Document, d.err
}

func (d *decoder) finish(versioned bool) {
	d.passMarker("...")
	d.space()
	switch {
	case d.err != nil:
	case d.atMarker("---"):
		d.err = &Error{Line: d.line, Reason: "a second profile starts here", Fault: Joined}
	case d.pos < len(d.text):
		d.expected("the end of the file")
	case !versioned:
		d.err = &Error{Line: 1, Reason: "there is no header with a profile-version"}
	}
}

func (d *decoder) header() (versioned bool) {
	for key := range d.mapping {
		switch key {
		case "profile-version":
			versioned = true
			if version := d.scalar(); version != "1" && d.err == nil {
				d.fail("unknown version %.20q", version)
				d.err.Fault = UnknownVersion
			}
		case "binary-name":
			d.BinaryName = d.scalar()
		case "binary-build-id":
			d.BuildID = d.scalar()
		case "profile-origin":
			d.Origin = d.scalar()
		case "profile-events":
			d.Events = d.scalar()
		case "profile-flags":
			for range d.sequence {
				d.Flags = append(d.Flags, d.scalar())
			}
		case "dfs-order":
			d.DepthFirst = !strings.EqualFold(d.scalar(), "false")
		default:
			d.skip()
		}
	}
	return versioned
}

// require fails at the start of a mapping that lacks a key.
func (d *decoder) require(present bool, in Span, what, key string) {
	if !present && d.err == nil {
		d.err, d.done = &Error{Line: in.Line, Reason: fmt.Sprintf("the %s has no %s", what, key)}, true
	}
}

func (d *decoder) function() (f Function) {
	f.Span = d.open()
	for key := range d.mapping {
		switch key {
		case "name":
			f.NameSpan = d.open()
			f.Name = trimAliasCount(d.scalar())
			d.close(&f.NameSpan)
		case "fid":
			f.ID = d.index()
		case "exec":
			f.Exec = d.count()
		case "nblocks":
			f.BlockCount = d.index()
		case "blocks":
			f.Blocks = d.blockList()
		case "inline_tree":
			f.Inlined = d.inlineTree()
		case "guid":
			f.Descriptor.Span = d.open()
			f.Descriptor.GUID = d.count()
			d.close(&f.Descriptor.Span)
		case "pseudo_probe_desc_hash":
			f.Descriptor.Checksum = d.count()
		default:
			d.skip()
		}
	}
	d.close(&f.Span)
	f.orderBlocks()
	d.require(f.Name != "", f.Span, "function", "name")
	return f
}

// orderBlocks sorts the blocks by ID. perf2bolt writes the ID 0 for every block that
// it has no ID and hash for; those get new IDs after the function's last.
func (f *Function) orderBlocks() {
	spare := f.BlockCount
	for i, b := range f.Blocks {
		if b.ID == 0 && b.Hash == 0 && f.Blocks[0].Hash != 0 {
			f.Blocks[i].ID = spare
			spare++
		}
	}
	slices.SortStableFunc(f.Blocks, func(a, b Block) int { return cmp.Compare(a.ID, b.ID) })
}

// trimAliasCount drops the "(*2)" by which BOLT 15 and 16 say that a function has two names.
func trimAliasCount(name string) string {
	if i := strings.LastIndex(name, "(*"); i > 0 && strings.Trim(name[i+2:], "0123456789") == ")" {
		return name[:i]
	}
	return name
}

func (d *decoder) blockList() []Block {
	if d.wanted != nil {
		before := *d.scanner
		d.skip()
		if !d.wanted(Span{Start: before.pos, End: d.pos}) {
			return nil
		}
		*d.scanner = before
	}
	d.blocks = d.blocks[:0]
	for range d.sequence {
		d.blocks = append(d.blocks, d.block())
	}
	return slices.Clone(d.blocks)
}

func (d *decoder) block() (b Block) {
	b.Span = d.open()
	numbered := false
	for key := range d.mapping {
		switch key {
		case "bid":
			b.ID, numbered = d.index(), true
		case "insns":
			b.Instructions = d.index()
		case "hash":
			b.Hash = d.count()
		case "exec":
			b.Exec = d.count()
		case "events":
			b.Events = d.count()
		case "succ":
			d.successors = d.successors[:0]
			for range d.sequence {
				d.successors = append(d.successors, d.successor())
			}
			b.Successors = slices.Clone(d.successors)
		case "calls":
			d.calls = d.calls[:0]
			for range d.sequence {
				d.calls = append(d.calls, d.call())
			}
			b.Calls = slices.Clone(d.calls)
		case "probes", "pseudo_probes":
			for range d.sequence {
				b.Probes = append(b.Probes, d.probes()...)
			}
		default:
			d.skip()
		}
	}
	d.close(&b.Span)
	d.require(numbered, b.Span, "block", "bid")
	return b
}

func (d *decoder) successor() (s Successor) {
	s.Span = d.open()
	var numbered, counted bool
	for key := range d.mapping {
		switch key {
		case "bid":
			s.Block, numbered = d.index(), true
		case "cnt":
			s.Count, counted = d.count(), true
		case "mis":
			s.Mispredicted = d.count()
		default:
			d.skip()
		}
	}
	d.close(&s.Span)
	d.require(numbered, s.Span, "successor", "bid")
	d.require(counted, s.Span, "successor", "cnt")
	return s
}

func (d *decoder) call() (c Call) {
	c.Span = d.open()
	var placed, counted bool
	for key := range d.mapping {
		switch key {
		case "off":
			c.Offset, placed = d.index(), true
		case "fid", "disc":
			if c.CalleeSpan.Line == 0 {
				c.CalleeSpan = Span{Start: max(c.Start, d.pos-len(key)-1), Line: d.line}
			}
			if n := d.index(); key == "fid" {
				c.Callee = n
			} else {
				c.Entry = n
			}
			d.close(&c.CalleeSpan)
		case "cnt":
			c.Count, counted = d.count(), true
		case "mis":
			c.Mispredicted = d.count()
		default:
			d.skip()
		}
	}
	d.close(&c.Span)
	d.require(placed, c.Span, "call", "off")
	d.require(counted, c.Span, "call", "cnt")
	return c
}
