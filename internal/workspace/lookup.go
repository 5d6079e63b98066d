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
// which may come with its debug file or its BOLT input.
func Lookup(ctx context.Context, r Request, addresses []uint64) ([]Answer, []problem.Problem, error) {
	a := &attempt{loader: newLoader(ctx, r, nil), snapshot: &Snapshot{}}
	defer a.closeExcept(nil)
	answers, err := a.lookup(addresses)
	if err == nil {
		err = a.checkUnchanged(a.snapshot.Inputs)
	}
	if err != nil {
		return nil, nil, err
	}
	a.store.Commit()
	return answers, a.snapshot.Warnings, nil
}

func (a *attempt) lookup(addresses []uint64) ([]Answer, error) {
	build, err := a.openNamed()
	if err != nil {
		return nil, err
	}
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
	locations, err := a.locate(a.of(build.Input), distinct)
	if err != nil {
		return nil, err
	}
	paths := a.sourcePaths(locations)
	for i := range answers {
		k, _ := slices.BinarySearch(distinct, translated[i])
		answers[i].Frames = framesOf(locations[k], functions[i], build.Input.Symbols(), paths)
	}
	return answers, a.nameByDescriptors(a.of(build.Input), answers, functions)
}

// nameByDescriptors gives the outermost frames the names that the binary's pseudo-probes have for their functions.
func (a *attempt) nameByDescriptors(b *binary, answers []Answer, functions []*indexer.Symbol) error {
	if !b.Info().HasProbes {
		return nil
	}
	probes, err := b.file.Probes(a.ctx)
	if isCancelled(err) {
		return err
	} else if err != nil {
		a.warn(unreadableBinary(b.Info().Path, err))
		return nil
	}
	descriptors := map[*indexer.Symbol]*indexer.Descriptor{nil: nil}
	for i, f := range functions {
		if _, ok := descriptors[f]; !ok {
			descriptors[f] = probes.DescriptorOf(*f)
		}
		if frames := answers[i].Frames; descriptors[f] != nil {
			frames[len(frames)-1].Symbol = descriptors[f].Name
		}
	}
	return nil
}

// openNamed opens the last in the line of the named files: a BOLT output before its input, a binary before its debug file.
func (a *attempt) openNamed() (build, error) {
	warnings, err := a.configure()
	if err != nil {
		return build{}, err
	}
	a.snapshot.Warnings = warnings
	if err := a.identifyGiven(a.Settings.Binaries); err != nil {
		return build{}, err
	}
	if len(a.given) == 0 {
		return build{}, problem.Problem{Code: codeBinaryMissing, Message: "no binary to look in", Cure: "Name one with --binary."}
	}
	named := slices.MaxFunc(a.given, func(x, y indexer.Info) int {
		return cmp.Or(order.Bools(x.HasCode, y.HasCode), order.Bools(x.Bolted, y.Bolted))
	})
	b, err := a.openBuild(named)
	if err != nil {
		return build{}, err
	}
	if b.flaw != nil {
		a.warn(*b.flaw)
	}
	a.addModule(a.moduleOf(b.Build))
	a.snapshot.Inputs = a.snapshot.Modules[0].files()
	a.warnOfUnusedBinaries()
	return b, nil
}

// sourcePaths returns where the files of some locations are on this machine.
func (a *attempt) sourcePaths(locations []indexer.Location) map[*indexer.File]string {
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
	for i, source := range a.finder.Sources(recorded) {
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
