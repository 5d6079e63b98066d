package remarks

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/remark"
)

const (
	// maxBytes bounds the text that is read for one binary to a few seconds' worth. A large C++ project writes far more.
	maxBytes = 1 << 30
	// gzipRatio is about how much larger gcc's text is than its file.
	gzipRatio = 35
)

// A record is what one run of a compiler said about the hot code.
type record struct {
	remark.Record
	path    string
	format  remark.Format
	size    int64
	written time.Time
}

// read returns the records that could be read, likeliest first: those nearest to the binary, and then the last written before it.
func (found *Found) read(ctx context.Context, paths []string, b Binary, functions []*function) []*record {
	symbols, files := namesIn(functions)
	wanted := remark.Wanted{
		Function: func(symbol string) bool { return symbols[symname.Unpromoted(symbol)] },
		File:     func(name string) bool { return files[name] },
	}
	records, unread := withinLimit(paths, files)
	found.Unread = max(found.Unread, unread)
	for _, err := range parallel.Map(records, func(r *record) error { return r.read(ctx, wanted) }) {
		if err != nil && ctx.Err() == nil {
			found.Warnings.Add(problem.From(err))
		}
	}
	records = joinHalves(records)
	built := regular.StampOf(b.Path).Time()
	slices.SortStableFunc(records, func(x, y *record) int {
		return cmp.Or(commonPrefix(y.path, b.Path)-commonPrefix(x.path, b.Path),
			order.Bools(x.written.After(built), y.written.After(built)), y.written.Compare(x.written))
	})
	return records
}

// namesIn returns the symbols of some functions and of all that is inlined in them, and the names of the user's files among their sources.
func namesIn(functions []*function) (symbols, files map[string]bool) {
	symbols, files = map[string]bool{}, map[string]bool{}
	for _, f := range functions {
		maps.Copy(symbols, f.inlined)
		symbols[f.name] = true
		for source := range f.sources {
			files[filepath.Base(source.Path)] = true
		}
	}
	return symbols, files
}

// withinLimit returns the records to read. Those that are named after one of the files go first.
func withinLimit(paths []string, files map[string]bool) (records []*record, unread int) {
	stems := map[string]bool{}
	for name := range files {
		stem, _, _ := strings.Cut(name, ".")
		stems[stem] = true
	}
	isNamesake := func(path string) bool {
		stem, _, _ := strings.Cut(filepath.Base(path), ".")
		return stems[stem]
	}
	var total int64
	for _, path := range slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return order.TrueFirst(isNamesake(a), isNamesake(b)) }) {
		stamp := regular.StampOf(path)
		r := &record{path: path, format: cmp.Or(remark.FormatOf(path), remark.Go), size: stamp.Size, written: stamp.Time()}
		if strings.HasSuffix(path, ".gz") {
			r.size *= gzipRatio
		}
		switch {
		case r.size == 0, r.format == remark.Go && !isNamesake(path) && !strings.Contains(filepath.Base(path), "%"): // Go escapes odd names
		case total >= maxBytes:
			unread++
		default:
			records, total = append(records, r), total+r.size
		}
	}
	return records, unread
}

func (r *record) read(ctx context.Context, wanted remark.Wanted) error {
	f, err := regular.Open(r.path)
	if err != nil {
		return problem.Problem{Code: remark.CodeUnreadable, Path: r.path, Message: err.Error(), Cure: "Make it readable, or delete it."}
	}
	defer f.Close()
	content, err := remark.Read(r.path, cancellable{ctx, f}, r.format, wanted)
	if err == nil {
		r.Record = *content
	}
	return err
}

type cancellable struct {
	ctx context.Context
	in  io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.in.Read(p)
}

// joinHalves makes one record of the files that rustc writes for the stages of a unit. Only the last has the sizes of the functions.
func joinHalves(records []*record) []*record {
	last := map[string]*record{}
	for _, r := range records {
		if unit, ok := strings.CutSuffix(r.path, ".codegen.opt.yaml"); ok {
			last[unit] = r
		}
	}
	return slices.DeleteFunc(records, func(r *record) bool {
		name := strings.TrimSuffix(r.path, ".opt.yaml")
		whole := last[strings.TrimSuffix(name, filepath.Ext(name))]
		if whole == nil || whole == r {
			return false
		}
		if whole.Remarks = append(whole.Remarks, r.Remarks...); r.written.Before(whole.written) {
			whole.written = r.written
		}
		return true
	})
}

// commonPrefix returns how many folders two paths share at their starts.
func commonPrefix(a, b string) (n int) {
	as, bs := fspath.Elements(filepath.Dir(a)), fspath.Elements(filepath.Dir(b))
	for n < len(as) && n < len(bs) && as[n] == bs[n] {
		n++
	}
	return n
}
