package symbolized

import (
	"cmp"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
)

// A Frame is one level of a stack: a call, or an inlined one.
type Frame struct {
	Function *Function
	Path     string // of its source on this machine
	Line     int    // 0 if it has none
	Inlined  bool   // into the next frame
	IsOwn    bool   // it is in the user's code
	Stale    bool
	Reason   Reason // why it has no line
}

// A Function is what frames are in. All copies of a function in a module, inlined or not, share one.
type Function struct {
	Symbol string // mangled; "" for code that is in no known function
	Module string // the path of its binary; "" if unknown
	Path   string // of its declaration
	Line   int
	IsOwn  bool   // the user's code declares it
	Reason Reason // why it has no symbol
}

// A FrameTable spells out the frames of a profile's stacks. It is not safe for concurrent use.
type FrameTable struct {
	profile   *Profile
	versions  map[*indexer.File]*Version
	frames    map[Ref][]Frame
	functions map[Function]*Function
}

// NewFrameTable returns the table for a profile, and for any that is filtered from it.
func NewFrameTable(p *Profile) *FrameTable {
	return &FrameTable{profile: p, versions: p.Versions(), frames: map[Ref][]Frame{}, functions: map[Function]*Function{}}
}

// At returns the frames at a site, innermost first. There is at least one.
func (t *FrameTable) At(r Ref) []Frame {
	frames := t.frames[r]
	if frames == nil {
		frames = t.expand(r)
		t.frames[r] = frames
	}
	return frames
}

// Append appends all the frames of a stack, innermost first.
func (t *FrameTable) Append(frames []Frame, s Stack) []Frame {
	for _, r := range s.Frames {
		frames = append(frames, t.At(r)...)
	}
	return frames
}

func (t *FrameTable) expand(r Ref) (frames []Frame) {
	symbol := t.profile.Symbol(r)
	if symbol == nil {
		u := t.profile.UnresolvedAt(r)
		f := Function{Symbol: u.Symbol, Module: u.Module}
		if u.Symbol == "" {
			f.Reason = u.Reason
		}
		return []Frame{{Function: t.intern(f), Reason: u.Reason}}
	}
	for at := symbol.Location(int(r.Site)); ; at.Position, at.Scope = at.Scope.Call, at.Scope.Parent {
		frame := Frame{Inlined: at.Scope != nil && at.Scope.Parent != nil}
		frame.Function = t.functionOf(symbol, at.Scope)
		version := t.versions[at.File]
		if frame.Line, frame.Stale, frame.Reason = version.Line(at.Line); version != nil {
			frame.Path, frame.IsOwn = version.Shown.Path, version.Shown.Own
		} else {
			frame.Reason = cmp.Or(symbol.NoLineReason, frame.Reason)
		}
		if frame.Line == 0 {
			frame.IsOwn = frame.Function.IsOwn
		}
		frame.Stale = frame.Stale || symbol.Stale || symbol.Withheld
		frames = append(frames, frame)
		if !frame.Inlined {
			return frames
		}
	}
}

func (t *FrameTable) functionOf(symbol *SymbolCounts, scope *indexer.Scope) *Function {
	f := Function{Symbol: symname.Original(symbol.Function.Name, symbol.DeclaredName()), Module: t.profile.ModuleOf(symbol)}
	if scope == nil {
		scope = symbol.outermostScope()
	} else if scope.Parent != nil {
		f.Symbol = scope.Function.Symbol
	}
	if scope != nil {
		file, line := scope.Function.Declaration()
		if version := t.versions[file]; version != nil {
			f.Path, f.IsOwn = version.Shown.Path, version.Shown.Own
			f.Line, _, _ = version.Line(line)
		}
	}
	return t.intern(f)
}

func (t *FrameTable) intern(f Function) *Function {
	if t.functions[f] == nil {
		t.functions[f] = &f
	}
	return t.functions[f]
}
