package remarks

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/remark"
)

// A build is the evidence for which records are a binary's.
type build struct {
	Binary
	written     time.Time
	gccRecorded bool // its debug info says that gcc was asked for records
}

func newBuild(ctx context.Context, b Binary, records []*record) build {
	known := build{Binary: b, written: regular.StampOf(b.Path).Time()}
	if slices.ContainsFunc(records, func(r *record) bool { return r.format == remark.GCC }) {
		known.gccRecorded = hasDebugString(ctx, cmp.Or(b.Debug, b.Path), " -fsave-optimization-record")
	}
	return known
}

func hasDebugString(ctx context.Context, path, text string) (found bool) {
	file, err := formats.Map(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_ = objfile.Guard(func() error { // what cannot be read is no evidence
		content, err := file.Content(ctx, ".debug_str")
		found = bytes.Contains(content, []byte(text))
		return err
	})
	return found
}

// recordsOf returns the records that can be about a function as it is in this build, and the paths of those that are about another build of it.
func (b build) recordsOf(f *function, records []*record) (current []*record, outdated []string) {
	var edits []time.Time
	for source := range f.sources {
		edited := regular.StampOf(source.Path).Time()
		// Another build than the profiled one will do, as long as it was made from the same text.
		if !b.Profiled && (edited.After(b.written) || source.Text == nil || !regular.Holds(source.Path, source.Text.String())) {
			return nil, nil
		}
		edits = append(edits, edited)
	}
	for _, r := range records {
		if b.fits(r, f, edits) {
			current = append(current, r)
		} else if slices.ContainsFunc(r.Remarks, f.isSubjectOf) {
			outdated = append(outdated, r.path)
		}
	}
	return current, outdated
}

// fits reports whether a record can be about a function of this build, given when the function's sources were last edited.
// A record from before the link must not have been followed by an edit that the link took in. One from after
// the link needs other evidence than its time, and sources that have not been edited since the link.
func (b build) fits(r *record, f *function, edits []time.Time) bool {
	vouched := r.format == remark.Go // the binary has named the folder
	if r.Instructions != nil {
		if vouched = r.hasSizeOf(f); !vouched {
			return false
		}
	}
	if r.format == remark.GCC && !b.gccRecorded || r.objectIsLater() {
		return false
	}
	if r.written.After(b.written) {
		return vouched && !slices.ContainsFunc(edits, b.written.Before)
	}
	return !slices.ContainsFunc(edits, func(edit time.Time) bool { return edit.After(r.written) && !edit.After(b.written) })
}

// hasSizeOf reports whether LLVM counted as many instructions as the function has. A few of LLVM's turn into several.
func (r *record) hasSizeOf(f *function) bool {
	const tolerance = 100 // one in so many
	for symbol, size := range r.Instructions {
		if symname.Unpromoted(symbol) == f.name && max(size-f.size, f.size-size) <= size/tolerance {
			return true
		}
	}
	return false
}

// objectIsLater reports whether the object file beside a record was compiled again, without a record.
func (r *record) objectIsLater() bool {
	const assemblyTime = 10 * time.Second // gcc writes the record before it runs the assembler
	stem, ok := strings.CutSuffix(strings.TrimSuffix(r.path, ".gz"), ".opt.yaml")
	if !ok {
		stem, _, _ = strings.Cut(r.path, ".opt-record.json")
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	return regular.StampOf(stem + ".o").Time().After(r.written.Add(assemblyTime))
}
