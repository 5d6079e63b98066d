package heat

import (
	"cmp"
	"hash/maphash"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/slab"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// An aggregator sums a profile by line and by function.
type aggregator struct {
	profile     *symbolized.Profile
	heat        *Heat
	withDetails bool

	files     map[string]*file
	versions  map[*indexer.File]version
	lines     slab.Slab[line]
	inlined   slab.Slab[scope]
	functions map[symbolized.FunctionKey]*function
	namesakes map[string]*function // by symbol; see callKey
	guids     map[*indexer.Function]uint64

	hasOwnSources    bool
	inlinedFunctions slab.Slab[function]
	inlinedByRecord  map[*indexer.Function]*function
	seed             maphash.Seed
	inlinedByHash    map[uint64]*function // a growing map would read thousands of long names again

	functionOf []*function       // by symbol
	linesOf    [][]*line         // by symbol and site; nil for a site with no line
	scopesOf   [][]*scope        // likewise
	nextLines  map[int32][]*line // by Ref.Symbol and site, once needed: the first line from there on
	visit      int32             // numbers the stacks, so that each counts once on a line, and then the functions

	shares []lineShare // room for sharesOf

	// For the symbol that is being added.
	inlineTree inlineTree
	copies     counter[lineCopy]
}

// Options say how to sum a profile.
type Options struct {
	Names *symname.Memo
	// Details asks for the branches, calls and copies of each line, and for the source of each entry of a text profile.
	Details bool
}

// Of returns the heat of a profile and, with details, the source of each place of each of its inputs.
func Of(p *symbolized.Profile, options Options) (*Heat, [][]Position) {
	s := &aggregator{
		profile:     p,
		withDetails: options.Details,
		heat: &Heat{
			Metric:       p.Metric,
			Samples:      p.SampleCount,
			Unattributed: map[symbolized.Reason]uint64{},
			Files:        map[string]*File{},
			Threads:      threadsOf(p),
		},
		files:     map[string]*file{},
		versions:  map[*indexer.File]version{},
		functions: map[symbolized.FunctionKey]*function{},
		namesakes: map[string]*function{},
		nextLines: map[int32][]*line{},
		guids:     map[*indexer.Function]uint64{},

		inlinedByRecord: map[*indexer.Function]*function{},
		seed:            maphash.MakeSeed(),
		inlinedByHash:   map[uint64]*function{},
	}
	for reason, weight := range p.Unattributed {
		s.addUnattributed(reason, weight)
		saturate.Grow(&s.heat.Total, weight)
	}
	for _, input := range p.Inputs {
		s.heat.Elapsed += input.Elapsed
	}
	s.addFiles()
	for i, symbol := range p.Symbols {
		s.addSymbol(symbol)
		s.addCopies(i)
	}
	if s.executions() {
		s.addInlinedCalls()
	} else {
		s.addStacks()
	}
	s.addOwn()
	var places [][]Position
	if s.withDetails {
		s.addJumps()
		s.addCalls()
		s.addAccesses()
		places = s.addPlaces()
	}
	s.finishFiles()
	s.finishFunctions(options.Names)
	s.finishInlinedFunctions(options.Names)
	return s.heat.WithCost(""), places
}

func (s *aggregator) executions() bool { return s.profile.Metric.Basis != symbolized.Samples }

func (s *aggregator) addUnattributed(reason symbolized.Reason, weight uint64) {
	if weight > 0 {
		s.heat.Unattributed[reason] = saturate.Add(s.heat.Unattributed[reason], weight)
	}
}

func (s *aggregator) addSymbol(symbol *symbolized.SymbolCounts) {
	f := s.functionFor(symbol)
	saturate.Grow(&f.Weight, symbol.Unplaced)
	saturate.Grow(&s.heat.Total, symbol.Unplaced)
	s.addUnattributed(symbolized.FunctionOnly, symbol.Unplaced)
	root := &scope{function: f, stale: symbol.Stale || symbol.Withheld}
	s.inlineTree.begin(symbol, root)
	f.symbols = append(f.symbols, len(s.linesOf))
	lines, scopes := make([]*line, len(symbol.Sites)), make([]*scope, len(symbol.Sites))
	s.functionOf = append(s.functionOf, f)
	s.linesOf = append(s.linesOf, lines)
	s.scopesOf = append(s.scopesOf, scopes)
	var (
		previous indexer.Location
		l        *line
		reason   = symbolized.NoDebugInfo
		in       = root
	)
	for i, site := range symbol.Sites {
		at := symbol.Location(i)
		if at.File != previous.File || at.Line != previous.Line {
			l, reason = s.lineAt(at.File, at.Line)
		}
		if at.Scope != previous.Scope {
			in = s.enter(at.Scope)
		}
		lines[i], scopes[i], previous = l, in, at
		saturate.Grow(&s.heat.Total, site.Count)
		f.add(site)
		if in != root {
			in.function.add(site)
		}
		if l != nil {
			l.add(symbol, site, s.executions())
		} else if reason == symbolized.NoDebugInfo {
			s.addUnattributed(cmp.Or(symbol.NoLineReason, reason), site.Count)
		} else {
			s.addUnattributed(reason, site.Count)
		}
	}
}

func (s *aggregator) addAccesses() {
	for _, access := range s.profile.Accesses {
		if l := s.lineOf(access.At); l != nil {
			l.addAccess(access)
		}
	}
}

func (s *aggregator) finishFiles() {
	for _, f := range s.files {
		for l := range f.lines {
			switch {
			case l.finish():
				out := s.heatFile(f)
				out.Lines = append(out.Lines, &l.Line)
			case l.unknown || l.Own > 0:
				out := s.heatFile(f)
				out.Unknown = append(out.Unknown, l.Line.Line)
				if l.Own > 0 {
					out.Uncounted = append(out.Uncounted, &l.Line)
				}
			}
		}
	}
}

func (s *aggregator) heatFile(f *file) *File {
	out := s.heat.Files[f.source.Path]
	if out == nil {
		out = &File{Path: f.source.Path, Found: f.source.Text != nil, Source: f.source.Text, IsOwn: f.source.Own}
		s.heat.Files[out.Path] = out
	}
	return out
}
