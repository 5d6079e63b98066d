package profile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
)

// A format is how to recognize and read one kind of file.
type format struct {
	name Format
	// detect is true of a damaged file of this format too, so that read can say what is wrong.
	detect func(*head) bool
	// read fills the builder. An *Error that it returns need not name the format.
	read func(*input, *builder) error

	// entryAt and outline are set for text formats that name places.
	entryAt func(text string, offset int) (Entry, bool)
	outline func(text string) []Entry
}

// formats lists every format, those that are surest of their detection first.
func formats() []format {
	return []format{
		{PerfData, detectPerfData, readPerfData, nil, nil},
		{Pprof, detectPprof, readPprof, nil, nil},
		{Callgrind, detectCallgrind, readCallgrind, nil, nil},
		{Lcov, detectLcov, readLcov, nil, nil},
		{GcovJSON, detectGcov, readGcov, nil, nil},
		{Samply, detectSamply, readSamply, nil, nil},
		{GoCover, detectGoCover, readGoCover, nil, nil},
		{PerfScript, detectPerfText, readPerfText, perfScriptEntryAt, nil},
		{BoltYAML, detectYAML, readYAML, yamlEntryAt, yamlOutline},
		{Fdata, detectFdata, readFdata, fdataEntryAt, fdataOutline},
		{PreAggregated, detectPreAggregated, readPreAggregated, preAggregatedEntryAt, nil},
		{SampleProfile, detectSampleProfile, readSampleProfile, sampleEntryAt, sampleOutline},
		{PerfScript, detectPerfScript, readPerfScript, perfScriptEntryAt, perfScriptOutline},
	}
}

// HeadSize is how much of a file Detect needs: zstd yields nothing before the
// end of its first block, which can take 128 KiB.
const HeadSize = 129 << 10

// Detect tells the format of a file from its first HeadSize bytes, or all of a
// shorter one. It sees through gzip and zstd. Read may still find the file damaged.
func Detect(head []byte) (Format, bool) {
	h, _ := newInput(context.Background(), bytes.NewReader(head), int64(len(head))).head()
	f, ok := h.format()
	return f.name, ok
}

// Read reads a profile of any format. If the content is at fault, the error is an *Error.
func Read(ctx context.Context, r io.ReaderAt, size int64) (*Profile, error) {
	return ReadWith(ctx, r, size, Options{})
}

// ReadWith is like Read, with options.
func ReadWith(ctx context.Context, r io.ReaderAt, size int64, o Options) (*Profile, error) {
	in := newInput(ctx, r, size)
	h, err := in.head()
	f, ok := h.format()
	if e := h.unconverted(); e != nil {
		return nil, e
	}
	switch {
	case ok:
		return f.profile(in, o)
	case err != nil:
		return nil, err
	case h.whole && h.blank():
		return nil, &Error{Reason: "the file is empty", Cure: cureEmpty, Empty: true}
	}
	return nil, &Error{Reason: "not a profile in a known format", Cure: cureForeign}
}

func (f format) profile(in *input, o Options) (*Profile, error) {
	in.format = f.name
	b := newBuilder(f.name)
	b.options = o
	err := f.read(in, b)
	if err == nil {
		err = b.finish()
	}
	if e, ok := errors.AsType[*Error](err); ok {
		e.Format = f.name
	}
	if err != nil {
		return nil, err
	}
	p := b.Profile // a copy, which lets the builder be freed
	return &p, nil
}

// sniffSize is how much of the content detection sees. It leaves room for the
// comments of perf script --header.
const sniffSize = 64 << 10

// A head is the start of a file's content.
type head struct {
	data  []byte // decompressed
	text  string // data as UTF-8, or "" if it is binary
	whole bool   // nothing follows
}

func (h *head) format() (format, bool) {
	for _, f := range formats() {
		if f.detect(h) {
			return f, true
		}
	}
	return format{}, false
}

func (h *head) blank() bool {
	return len(bytes.Trim(h.data, " \t\r\n\uFEFF")) == 0
}

// lines yields the first lines that are neither blank nor a comment.
func (h *head) lines() iter.Seq[string] {
	const maxLines = 16 // enough that one damaged line does not decide the format
	return func(yield func(string) bool) {
		n := 0
		for _, line := range linesOf(h.text) {
			if isComment(line) {
				continue
			}
			n++
			if n > maxLines || !yield(line) {
				return
			}
		}
	}
}

// mostly reports whether at least half of the first lines are records. That
// passes a profile with a bad line, and not prose that quotes a record.
func (h *head) mostly(isRecord func(line string) bool) bool {
	records, others := 0, 0
	for line := range h.lines() {
		if isRecord(line) {
			records++
		} else {
			others++
		}
	}
	return records > 0 && records >= others
}
