// Package remarks finds the compiler's optimization records for a profile, and puts their remarks on the user's hot lines.
//
// A record names no build, and a remark seldom says which copy of some inlined code it means. So the package goes by the
// binary: a remark is shown only if its loop, call or check is there in the machine code, and is hot in the profile.
package remarks

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/remark"
)

// A Request says what to find the remarks of.
type Request struct {
	Root     string
	Profile  *symbolized.Profile
	Heat     *heat.Heat // of Profile
	Binaries []Binary

	Listed   bool     // the load has listed the files below Root
	Records  []string // those of them that are named like records
	Thorough bool     // search on even if there is no sign of a record
}

// A Binary is a file that has some of the user's code.
type Binary struct {
	Module      string // what the profile calls it
	Path, Debug string
	BuildID     string // chooses the slice of a universal file
	Profiled    bool   // the profile's lines are known to be those of this very build
}

// Found is the outcome of a search.
type Found struct {
	Lines    map[heat.Position][]heat.Remark
	Records  int      // how many were found
	Unread   int      // how many of them were passed over, since the rest reached the limit on size
	Outdated []string // those with remarks on hot code that are of another build
	Warnings problem.List
}

// Find returns the remarks on a profile's hot lines. Without records, it reads no debug info. Once ctx ends, its answer is incomplete.
func Find(ctx context.Context, r Request) *Found {
	found := &Found{Lines: map[heat.Position][]heat.Remark{}}
	for _, b := range r.Binaries {
		paths := r.recordsOf(ctx, b)
		if found.Records = max(found.Records, len(paths)); len(paths) == 0 {
			continue
		}
		if err := objfile.Guard(func() error { return found.addBinary(ctx, r, b, paths) }); err != nil && ctx.Err() == nil {
			found.Warnings.Add(problem.Problem{
				Code: remark.CodeUnreadable, Path: b.Path, Message: "the compiler's remarks cannot be placed: " + err.Error(), Cure: "Build it again.",
			})
		}
	}
	slices.Sort(found.Outdated)
	found.Outdated = slices.Compact(found.Outdated)
	return found
}

func (found *Found) addBinary(ctx context.Context, r Request, b Binary, paths []string) error {
	binary, err := indexer.Open(b.Path, indexer.Options{DebugFile: b.Debug, BuildID: b.BuildID})
	if err != nil {
		return err
	}
	defer binary.Close()
	w := newWeights(r.Profile, r.Heat, b.Module)
	functions, err := hotFunctions(ctx, binary, w)
	if err != nil || len(functions) == 0 {
		return err
	}
	file, err := formats.MapSlice(b.Path, b.BuildID)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, f := range functions {
		f.markVectorLoops(file.File, binary.Info().Segments)
	}
	w.weigh(r.Profile, b.Module)
	records := found.read(ctx, paths, b, functions)
	build := newBuild(ctx, b, records)
	p := placer{heat: r.Heat, functions: functions, lines: found.Lines}
	for _, f := range functions {
		current, outdated := build.recordsOf(f, records)
		found.Outdated = append(found.Outdated, outdated...)
		p.place(f, current)
	}
	for at, list := range found.Lines {
		found.Lines[at] = few(list)
	}
	return nil
}

// few returns the remarks of a line that are most worth reading.
func few(list []heat.Remark) []heat.Remark {
	const maxPerLine = 3
	slices.SortStableFunc(list, func(a, b heat.Remark) int { return order.Bools(a.Passed, b.Passed) })
	return list[:min(len(list), maxPerLine)]
}
