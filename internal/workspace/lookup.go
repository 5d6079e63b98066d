package workspace

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

// An Answer is the source of one address.
type Answer struct {
	Address uint64
	Input   *Origin // nil unless BAT translated the address
	Frames  []Frame // innermost first
}

// An Origin is a place in the binary that BOLT was given.
type Origin struct {
	Symbol string
	Offset uint64
}

// A Frame is a function, inlined or not, and a position in it. Path is "" where debug info has none.
type Frame struct {
	Symbol, Path string
	Line, Column int
}

// Lookup returns the source of addresses in the binary that the request names,
// which may come with its debug file or its BOLT input. slice chooses in a universal file.
func Lookup(ctx context.Context, r Request, slice string, addresses []uint64) ([]Answer, []problem.Problem, error) {
	l, warnings, err := newLoader(ctx, r, nil)
	if err != nil {
		return nil, nil, err
	}
	set, err := l.newBinarySet(l.Settings.Binaries)
	if err != nil {
		return nil, nil, err
	}
	defer set.Close()
	build, err := openNamed(set, slice)
	if err != nil {
		return nil, nil, err
	}
	module := moduleOf(set, build.Build)
	answers, more, err := lookup(ctx, set, build, addresses)
	if err := cmp.Or(err, l.checkUnchanged(module.files())); err != nil {
		return nil, nil, err
	}
	l.store.Commit()
	if build.Cause != nil {
		warnings = append(warnings, *build.Cause)
	}
	warnings = slices.Concat(warnings, set.Warnings(), more)
	return answers, append(warnings, unusedBinaries(set.Given, []Module{module}, warnings)...), nil
}

// openNamed opens the most derived of the named files: a BOLT output rather than its input, a binary rather than its debug file.
func openNamed(set *binaries.Set, slice string) (binaries.Build, error) {
	if len(set.Given) == 0 {
		return binaries.Build{}, problem.Problem{Code: binaries.CodeMissing, Message: "no binary to look in", Cure: "Name one with --binary."}
	}
	info, err := binaries.SelectSlice(slices.MaxFunc(set.Given, func(x, y indexer.Info) int {
		return cmp.Or(order.Bools(x.HasCode, y.HasCode), order.Bools(x.Bolted, y.Bolted))
	}), slice)
	if err != nil {
		return binaries.Build{}, err
	}
	return set.OpenBuild(info)
}

func lookup(ctx context.Context, set *binaries.Set, build binaries.Build, addresses []uint64) ([]Answer, problem.List, error) {
	input := set.Of(build.Input)
	answers := make([]Answer, len(addresses))
	functions, translated := make([]*indexer.Symbol, len(addresses)), make([]indexer.Address, len(addresses))
	for i, address := range addresses {
		var byBAT bool
		answers[i].Address = address
		functions[i], translated[i], byBAT = build.Translate(indexer.Address(address))
		if byBAT {
			answers[i].Input = &Origin{functions[i].Name, uint64(translated[i] - functions[i].Address)}
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(translated)))
	locations, err := set.Locate(input, distinct)
	if err != nil {
		return nil, nil, err
	}
	paths := sourcePaths(set.Finder, locations)
	for i := range answers {
		k, _ := slices.BinarySearch(distinct, translated[i])
		answers[i].Frames = framesOf(locations[k], functions[i], build.Input.Symbols(), paths)
	}
	if input.Info().HasProbes {
		probes, err := input.File.Probes(ctx)
		if err != nil {
			return answers, problem.List{binaries.Unreadable(input.Info().Path, err)}, ctx.Err()
		}
		nameByDescriptors(probes, answers, functions)
	}
	return answers, nil, nil
}

// nameByDescriptors gives the outermost frames the names that the binary's pseudo-probes have for their functions.
func nameByDescriptors(probes *indexer.Probes, answers []Answer, functions []*indexer.Symbol) {
	descriptors := map[*indexer.Symbol]*indexer.Descriptor{nil: nil}
	for i, f := range functions {
		if _, ok := descriptors[f]; !ok {
			descriptors[f] = probes.DescriptorOf(*f)
		}
		if frames := answers[i].Frames; descriptors[f] != nil {
			frames[len(frames)-1].Symbol = descriptors[f].Name
		}
	}
}

// sourcePaths returns where the files of some locations are on this machine.
func sourcePaths(finder *discover.Finder, locations []indexer.Location) map[*indexer.File]string {
	paths := map[*indexer.File]string{nil: ""}
	var files []*indexer.File
	var recorded []indexer.File
	for _, location := range locations {
		for position := range positionsOf(location) {
			if _, ok := paths[position.File]; !ok {
				paths[position.File] = ""
				files = append(files, position.File)
				recorded = append(recorded, *position.File)
			}
		}
	}
	for i, source := range finder.Sources(recorded) {
		paths[files[i]] = source.Path
	}
	return paths
}

// positionsOf yields the position of a location in each of its scopes, innermost first.
func positionsOf(location indexer.Location) iter.Seq2[indexer.Position, *indexer.Scope] {
	return func(yield func(indexer.Position, *indexer.Scope) bool) {
		position, scope := location.Position, location.Scope
		for yield(position, scope) && scope != nil && scope.Parent != nil {
			position, scope = scope.Call, scope.Parent
		}
	}
}

func framesOf(location indexer.Location, function *indexer.Symbol, symbols *indexer.Symbols, paths map[*indexer.File]string) []Frame {
	if location == (indexer.Location{}) && function == nil {
		return nil
	}
	var frames []Frame
	for position, scope := range positionsOf(location) {
		frame := Frame{Path: paths[position.File], Line: int(position.Line), Column: int(position.Column)}
		if scope != nil {
			frame.Symbol = scope.Function.Symbol
		}
		frames = append(frames, frame)
	}
	// The symbol table knows clones and split-off parts, which debug info calls by their original's name.
	outer := &frames[len(frames)-1]
	if function != nil && !slices.ContainsFunc(symbols.Aliases(function), func(s *indexer.Symbol) bool { return s.Name == outer.Symbol }) {
		outer.Symbol = symname.Original(function.Name, outer.Symbol)
	}
	return frames
}
