package assembly

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// Functions returns all the functions of a profile's binaries, each with what was inlined into it. They have no Weight.
func Functions(p *symbolized.Profile) (copies []Copy) {
	index := map[symbolized.FunctionKey]int{}
	for i, symbol := range p.Symbols {
		k, ok := index[symbol.FunctionKey()]
		if !ok {
			k, copies = len(copies), append(copies, Copy{})
			index[symbol.FunctionKey()] = k
		}
		if c := &copies[k]; symbol.Symbol == symbol.Function {
			c.Symbols = slices.Insert(c.Symbols, 0, i)
		} else {
			c.Symbols = append(c.Symbols, i)
		}
	}
	return copies
}

// AtLine returns the functions that hold code of a source line, heaviest first. Their Weight is what the
// line costs in them, with what it calls. A declaration stands for its whole function, and so does a line
// within a function that has no counts of its own.
func AtLine(p *symbolized.Profile, path string, line int) []Copy {
	file := sourceFile{p, path, p.Versions()}
	if copies := file.copiesAt(line); len(copies) > 0 {
		return copies
	}
	around := 0
	for _, at := range file.sites() {
		if at.declared < line && line < at.line {
			around = max(around, at.declared)
		}
	}
	return file.copiesAt(around)
}

// A sourceFile is one of a profile's sources.
type sourceFile struct {
	profile  *symbolized.Profile
	path     string
	versions map[*indexer.File]*symbolized.Version
}

// A lineInFunction is a line, and the one that declares its function. Either is 0 if it is not in the file.
type lineInFunction struct{ line, declared int }

// sites yields each site once for each of its frames that is in the file.
func (f sourceFile) sites() iter.Seq2[symbolized.Ref, lineInFunction] {
	return func(yield func(symbolized.Ref, lineInFunction) bool) {
		for i, symbol := range f.profile.Symbols {
			for j := range symbol.Sites {
				for at := symbol.Location(j); ; at.Position, at.Scope = at.Scope.Call, at.Scope.Parent {
					frame := lineInFunction{line: f.shownLine(at.File, at.Line)}
					if at.Scope != nil {
						frame.declared = f.shownLine(at.Scope.Function.Declaration())
					}
					if frame != (lineInFunction{}) && !yield(symbolized.Ref{Symbol: int32(i + 1), Site: int32(j)}, frame) {
						return
					}
					if at.Scope == nil || at.Scope.Parent == nil {
						break
					}
				}
			}
		}
	}
}

func (f sourceFile) shownLine(file *indexer.File, recorded uint32) (line int) {
	if version := f.versions[file]; version != nil && version.Shown.Path == f.path {
		line, _, _ = version.Line(recorded)
	}
	return line
}

func (f sourceFile) copiesAt(line int) []Copy {
	if line == 0 {
		return nil
	}
	p := f.profile
	sites, weights := map[symbolized.Ref]bool{}, map[symbolized.FunctionKey]uint64{}
	for site, at := range f.sites() {
		if at.line == line || at.declared == line {
			sites[site], weights[p.Symbol(site).FunctionKey()] = true, 0
		}
	}
	var counted []symbolized.FunctionKey
	for stack := range p.AllStacks() {
		counted = counted[:0]
		for _, site := range stack.Frames {
			if !sites[site] {
				continue
			}
			if key := p.Symbol(site).FunctionKey(); !slices.Contains(counted, key) { // recursion counts once
				counted, weights[key] = append(counted, key), saturate.Add(weights[key], stack.Weight)
			}
		}
	}
	var copies []Copy
	for _, c := range Functions(p) {
		if weight, ok := weights[p.Symbols[c.Symbols[0]].FunctionKey()]; ok {
			copies = append(copies, Copy{Symbols: c.Symbols, Weight: weight})
		}
	}
	slices.SortStableFunc(copies, func(a, b Copy) int { return cmp.Compare(b.Weight, a.Weight) })
	return Counted(copies)
}

// Counted drops the copies that have no weight, unless none has any. They must be heaviest first.
func Counted(copies []Copy) []Copy {
	if len(copies) == 0 || copies[0].Weight == 0 {
		return copies
	}
	return slices.DeleteFunc(copies, func(c Copy) bool { return c.Weight == 0 })
}

// Hottest returns the index of the costliest instruction of a line, or of the function that the line declares.
// If the listing has no such instruction, it returns the costliest of all.
func (l *Listing) Hottest(path string, line int) (index int) {
	isOfLine := func(f symbolized.Frame) bool {
		return f.Path == path && f.Line == line || f.Function.Path == path && f.Function.Line == line
	}
	found := false
	for i := range l.Instructions {
		in := &l.Instructions[i]
		ofLine := line > 0 && slices.ContainsFunc(in.Frames, isOfLine)
		if ofLine && !found || ofLine == found && in.Cost() > l.Instructions[index].Cost() {
			index, found = i, ofLine
		}
	}
	return index
}
