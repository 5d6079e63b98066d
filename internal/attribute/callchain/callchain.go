// Package callchain checks the call chains that perf collects against the code that ran.
//
// A chain of frame pointers skips the caller of a function that has no frame, and turns into
// garbage at one that uses the register for something else. The CFI says where either can
// happen, and the call instructions say what did. The package does no I/O.
package callchain

import (
	"slices"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/profile"
)

// UnknownCall, as the Index of a place that Repair adds, means some call in the function that starts at its offset.
const UnknownCall = 1

// Repair cuts garbage from the call chains of a profile, puts skipped callers back, and sets how each
// stack ends. open returns a module's binary, or nil. If no binary is at hand, nothing changes.
func Repair(p *profile.Profile, open func(profile.ModuleInfo) *Binary) {
	if !p.MayBeUnwound() && !slices.ContainsFunc(p.Series, func(s *profile.Series) bool { return s.CallChains }) {
		return
	}
	c := checker{
		Profile: p, binaries: map[profile.Module]*Binary{}, frames: make([]*frame, len(p.Places)),
		links: map[[2]profile.PlaceID]link{}, added: map[profile.Place]profile.PlaceID{},
	}
	for _, m := range p.Modules {
		if b := open(m); b != nil {
			c.binaries[m.Module], c.inOrder = b, append(c.inOrder, m.Module)
		}
	}
	c.correctImageOffsets()
	for _, series := range p.Series {
		if series.CallChains && len(c.binaries) > 0 {
			check := c.repair
			if p.MayBeUnwound() && !c.followsFramePointers(series) {
				check = c.markEnd
			}
			for i := range series.Samples {
				check(&series.Samples[i])
			}
		}
	}
}

type checker struct {
	*profile.Profile
	binaries map[profile.Module]*Binary
	inOrder  []profile.Module            // the keys of binaries
	frames   []*frame                    // by place
	links    map[[2]profile.PlaceID]link // by callee and caller
	added    map[profile.Place]profile.PlaceID
	stack    []profile.PlaceID // reused
}

// A frame is what the binaries say of one place.
type frame struct {
	function     // zero if the place is in no known code
	address      uint64
	kind         unwind.FrameKind
	startsThread bool
}

// A link is the verdict on two neighbours in a chain.
type link struct {
	verdict verdict
	between []profile.PlaceID // what is known of the frames that the chain skipped, innermost first
}

type verdict uint8

const (
	sound      verdict = iota
	recovered          // one frame was skipped, and the code tells which
	unverified         // a frame was probably skipped, and the caller's binary is not at hand
	gap                // frames were skipped, and the code does not tell them all
	garbage            // the supposed caller made no call
)

func (c *checker) repair(s *profile.Sample) {
	if s.End != profile.EndUnknown || len(s.Stack) == 0 {
		return
	}
	stack, changed := append(c.stack[:0], s.Stack[0]), false
	reachesStart, hasGap := c.frameAt(s.Stack[0]).startsThread, false
	for i, caller := range s.Stack[1:] {
		l := c.linkOf(s.Stack[i], caller)
		// Library code is charged to its caller's line, and a gap may hide the line that it should go to.
		misleads := l.verdict == gap && !c.sharesModule(s.Stack[:i+1], caller) && !c.sharesModule(l.between, caller)
		if l.verdict == garbage || misleads {
			changed = true
			break
		}
		stack, changed = append(append(stack, l.between...), caller), changed || len(l.between) > 0
		hasGap = hasGap || !reachesStart && (l.verdict == gap || l.verdict == unverified)
		reachesStart = reachesStart || c.frameAt(caller).startsThread
	}
	if c.stack = stack; changed {
		s.Stack = slices.Clone(stack)
	}
	switch {
	case hasGap:
		s.End = profile.EndIncomplete
	case reachesStart:
		s.End = profile.EndComplete
	default:
		s.End = c.endOf(stack)
	}
}

// endOf judges a chain that is not known to reach the start of its thread.
func (c *checker) endOf(stack []profile.PlaceID) profile.StackEnd {
	last := stack[len(stack)-1]
	switch {
	case c.Places[last].Kind == profile.Kernel: // it may be one of the kernel's own threads
		return profile.EndUnknown
	case c.frameAt(last).binary == nil && len(stack) > 1: // it may end in the start-up code of a C library that is not at hand
		return profile.EndUnknown
	}
	return profile.EndIncomplete
}

func (c *checker) sharesModule(stack []profile.PlaceID, other profile.PlaceID) bool {
	return slices.ContainsFunc(stack, func(id profile.PlaceID) bool { return c.Places[id].Module == c.Places[other].Module })
}

func (c *checker) frameAt(id profile.PlaceID) *frame {
	if c.frames[id] != nil {
		return c.frames[id]
	}
	place := &c.Places[id]
	f := &frame{startsThread: isStartFunction(place.Symbol)}
	if b := c.binaries[place.Module]; b != nil {
		if address, ok := b.addressOf(place); ok {
			f.address, f.function = address, b.functionAt(address)
			f.kind = b.rules.FrameAt(address, true)
			if f.kind != unwind.SignalFrame && b.rules.FrameAt(address+1, true) == unwind.SignalFrame { // the place is a return address less 1
				f.kind = unwind.SignalFrame
			}
			f.startsThread = f.kind == unwind.FirstFrame || f.function.startsThread()
		}
	}
	c.frames[id] = f
	return f
}

func (c *checker) linkOf(callee, caller profile.PlaceID) link {
	if kind := c.frameAt(callee).kind; kind == unwind.LinkedFrame || kind == unwind.SignalFrame {
		return link{}
	}
	key := [2]profile.PlaceID{callee, caller}
	l, ok := c.links[key]
	if !ok {
		l = c.judge(callee, caller)
		c.links[key] = l
	}
	return l
}

// judge checks the supposed caller of a function whose frame pointer need not lead to it.
func (c *checker) judge(calleeID, callerID profile.PlaceID) link {
	callee, caller := c.frameAt(calleeID), c.frameAt(callerID)
	calleeKind, callerKind := c.Places[calleeID].Kind, c.Places[callerID].Kind
	switch {
	case calleeKind == profile.Kernel, calleeKind == profile.JIT, calleeKind == profile.Outside, callerKind == profile.JIT:
		return link{}
	case callerKind == profile.Kernel, callerKind == profile.Outside:
		return link{verdict: garbage}
	case caller.kind == unwind.SignalFrame, caller.kind == unwind.FirstFrame:
		return link{}
	case caller.End == 0 && callee.kind == unwind.UnknownFrame:
		return link{}
	case caller.End == 0:
		return link{verdict: unverified}
	}
	call, ok := caller.callAt(caller.address)
	switch {
	case !ok && caller.startsThread && callee.kind == unwind.UnknownFrame: // Go makes up the return address of a goroutine
		return link{}
	case !ok:
		return link{verdict: garbage}
	case caller.address != call.lastByte: // perf's own unwinder, and branch records, name another byte of the call
		return link{}
	}
	return c.recover(calleeID, callerID, call)
}

// add returns the ID of a place that the chains skipped. In a text profile it gets the line of its caller.
func (c *checker) add(place profile.Place, caller profile.PlaceID) profile.PlaceID {
	id, ok := c.added[place]
	if !ok {
		id = profile.PlaceID(len(c.Places))
		c.added[place], c.Places, c.frames = id, append(c.Places, place), append(c.frames, nil)
		if c.Lines != nil {
			c.Lines = append(c.Lines, c.Lines[caller])
		}
	}
	return id
}
