package sampleprof

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// The types of section that hold counts or are needed to read them.
const (
	sectionSummary   = 1
	sectionNames     = 2
	sectionMetadata  = 5
	sectionContexts  = 6
	sectionFunctions = 32
)

// A section's flags. Those from bit 32 on depend on its type.
const (
	flagCompressed = 1 << 0

	summaryFullContexts = 1 << 33
	summaryPreInlined   = 1 << 36
	summaryVTables      = 1 << 37

	namesHashed      = 1 << 32
	namesFixedLength = 1 << 33
	namesUnique      = 1 << 34

	metadataChecksums  = 1 << 32
	metadataAttributes = 1 << 33
)

// Sections shrink by a factor of 3 to 10. Together they may take minInflateLimit whatever their ratio.
const (
	maxInflateRatio = 50
	minInflateLimit = 16 << 20
)

type section struct{ kind, flags, offset, size uint64 }

// extended reads the encoding that LLVM calls extensible binary.
func (d *decoder) extended(file []byte) error {
	sections := make([]section, d.Count(d.U64(), 32))
	for i := range sections {
		sections[i] = section{d.U64(), d.U64(), d.U64(), d.U64()}
	}
	if err := d.cutShort(); err != nil {
		return err
	}
	size := uint64(len(file))
	for _, s := range sections {
		if s.size > 0 && (s.offset > size || s.size > size-s.offset) {
			return &Error{Cut, len(file), fmt.Sprintf("the file is cut short: it should have %d bytes from byte %d on", s.size, s.offset)}
		}
	}
	budget := max(size*maxInflateRatio, minInflateLimit)
	for _, s := range sections {
		read := d.readerOf(s)
		if read == nil || s.size == 0 {
			continue
		}
		if unknown := s.flags >> 32 << 32 &^ (namesHashed | namesFixedLength | namesUnique); s.kind == sectionNames && unknown != 0 {
			return &Error{Unsupported, int(s.offset), fmt.Sprintf("the name table has a layout that is not known (flags %#x)", unknown>>32)}
		}
		content, err := s.content(file, budget)
		if err != nil {
			return &Error{Damaged, int(s.offset), "a section cannot be unpacked: " + err.Error()}
		}
		budget -= uint64(len(content))
		d.Cursor = cursor.New(content)
		read()
		if e, ok := errors.AsType[*cursor.Error](d.Err()); ok {
			return s.damage(e)
		}
	}
	return nil
}

func (s section) damage(e *cursor.Error) error {
	if s.flags&flagCompressed != 0 {
		return &Error{Damaged, int(s.offset), fmt.Sprintf("the compressed section here is damaged at its %v", e)}
	}
	return &Error{Damaged, int(s.offset) + e.Offset, "a section is damaged: " + e.Reason}
}

// content returns the section's bytes, unless there are more than limit.
func (s section) content(file []byte, limit uint64) ([]byte, error) {
	c := cursor.New(file[s.offset:][:s.size])
	size := s.size
	if s.flags&flagCompressed != 0 {
		size = c.ULEB()
	}
	if size > limit {
		return nil, fmt.Errorf("the sections claim more than %d times the size of the file", maxInflateRatio)
	}
	if s.flags&flagCompressed == 0 {
		return c.Bytes(size), nil
	}
	r, err := zlib.NewReader(bytes.NewReader(c.Bytes(c.ULEB())))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(r, int64(size)+1))
	if err == nil && uint64(len(content)) != size {
		err = fmt.Errorf("it does not hold the %d bytes that it claims", size)
	}
	return content, err
}

// readerOf returns what reads a section, or nil if it is not needed.
func (d *decoder) readerOf(s section) func() {
	has := func(flag uint64) bool { return s.flags&flag != 0 }
	switch s.kind {
	case sectionSummary:
		return func() {
			d.fullContexts, d.vtables = has(summaryFullContexts), has(summaryVTables)
			d.profile.Sensitive = has(summaryFullContexts | summaryPreInlined)
		}
	case sectionNames:
		next := func() string { return string(d.CString()) }
		if has(namesFixedLength) {
			next = func() string { return hashedName(d.U64()) }
		} else if has(namesHashed) {
			next = func() string { return hashedName(d.ULEB()) }
		}
		return func() { d.nameTable(next) }
	case sectionContexts:
		return d.contextTable
	case sectionFunctions:
		return d.functions
	case sectionMetadata:
		return func() {
			d.profile.Probes = has(metadataChecksums)
			for d.Len() > 0 {
				d.metadata(take(d.byID, d.ULEB()), has(metadataAttributes), 0)
			}
		}
	}
	return nil
}

func (d *decoder) contextTable() {
	for n := d.count(1); n > 0 && d.Err() == nil; n-- {
		var innermost *Frame
		for range d.count(3) {
			innermost = &Frame{d.name(), d.site(), innermost}
		}
		d.contexts = append(d.contexts, innermost)
	}
}

// metadata reads what is noted about a function, which is nil if it has no counts.
func (d *decoder) metadata(f *Function, attributes bool, depth int) {
	if f == nil {
		f = &Function{}
	}
	if d.profile.Probes {
		f.Checksum = d.ULEB()
	}
	if attributes {
		d.profile.setAttributes(d.ULEB())
	}
	if d.fullContexts {
		return
	}
	type call struct {
		site Site
		name string
	}
	nested := make(map[call]*Function, len(f.Nested))
	for _, n := range f.Nested {
		nested[call{n.Site, n.Name}] = n
	}
	for n := d.nestedCount(depth); n > 0 && d.Err() == nil; n-- {
		c := call{d.site(), d.name()}
		d.metadata(take(nested, c), attributes, depth+1)
	}
}

// take removes a function from a map, so that a damaged file cannot have it visited over and over.
func take[K comparable](functions map[K]*Function, key K) *Function {
	f := functions[key]
	delete(functions, key)
	return f
}
