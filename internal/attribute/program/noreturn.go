package program

import (
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
)

// An ending is how a call of a library function ends.
type ending int

const (
	returning ending = iota
	killing          // the process dies, and an instrumented one writes no profile
	exiting
	unwinding // control goes on in a caller, somewhere other than after the call
)

func endingOf(symbol string) ending {
	name := strings.TrimSuffix(symbol, "@PLT")
	switch name {
	case "abort", "__assert_fail", "__stack_chk_fail", "__chk_fail", "__fortify_fail", "_ZSt9terminatev",
		"__clang_call_terminate", "__cxa_call_terminate", "__cxa_pure_virtual":
		return killing
	case "exit", "_exit", "_Exit", "quick_exit", "err", "errx", "verr", "verrx", "__libc_start_main":
		return exiting
	case "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", "pthread_exit", "_Unwind_Resume",
		"__cxa_throw", "__cxa_rethrow", "__cxa_bad_cast", "__cxa_bad_typeid", "__cxa_throw_bad_array_new_length":
		return unwinding
	}
	if strings.HasPrefix(name, "_ZSt") && (strings.Contains(name, "__throw_") || strings.Contains(name, "rethrow_exception")) {
		return unwinding
	}
	return returning
}

// NoReturn reports whether a call of an address never comes back. Several goroutines may ask at once.
func (b *Binary) NoReturn(callee indexer.Address) bool {
	if known, ok := b.noReturn.Load(callee); ok {
		return known == true
	}
	f := b.Symbols().At(callee)
	noReturn := callee != 0 && f != nil && (endingOf(f.Name) != returning || !b.mayReturn(f))
	b.noReturn.Store(callee, noReturn)
	return noReturn
}

// Kills reports whether a call of an address ends the process with no profile written.
func (b *Binary) Kills(callee indexer.Address) bool {
	f := b.Symbols().At(callee)
	return f != nil && endingOf(f.Name) == killing
}

// mayReturn looks for a return or a tail call in f.
func (b *Binary) mayReturn(f *indexer.Symbol) bool {
	const largestNoReturn = 2048 // bytes; larger functions nearly all return, and are slow to decode
	if f.Size > largestNoReturn {
		return true
	}
	return b.outlineOf(f).returns
}

// An outline is what a caller needs to know of a function. Most callees have no records, and this spares keeping their code.
type outline struct {
	returns bool
	targets []indexer.Address // of its direct calls, and its jumps to other functions
}

// outlineOf may be called by several goroutines at once.
func (b *Binary) outlineOf(f *indexer.Symbol) *outline {
	known, ok := b.outlines.Load(f)
	if !ok {
		known, _ = b.outlines.LoadOrStore(f, b.newOutline(f))
	}
	o, _ := known.(*outline)
	return o
}

func (b *Binary) newOutline(f *indexer.Symbol) *outline {
	code, ok := b.decoded[f]
	if !ok {
		room, _ := b.room.Get().(*cfg.Code)
		defer b.room.Put(room)
		code, _ = b.AppendInstructions((*room)[:0], *f, nil)
		*room = code
	}
	o := &outline{returns: code.Returns()}
	for i, in := range code {
		if in.Target != 0 && code.Target(i) < 0 {
			o.targets = append(o.targets, in.Target)
		}
	}
	return o
}

// MayUnwindOrExit returns a test of whether a call of an address may throw, longjmp or
// exit, none of which instrumentation counts. exited says whether the program may have called exit.
func (b *Binary) MayUnwindOrExit(exited bool) func(indexer.Address) bool {
	wanted := unwinds
	if exited {
		wanted |= exits
	}
	return func(target indexer.Address) bool { return b.departures(b.Symbols().At(target), 0)&wanted != 0 }
}

// departures is a set of ways in which a call may fail to come back.
type departures uint8

const (
	unwinds departures = 1 << iota
	exits
	searched // marks a result
)

// maxExitDepth is how many calls deep the search goes. With no limit, nearly
// every call could reach a throw, and no line would be "never ran".
const maxExitDepth = 3

// An exitSearch is what has been found for one function, by the depth at which it was met.
type exitSearch [maxExitDepth + 1]departures

func (b *Binary) departures(f *indexer.Symbol, depth int) departures {
	if f == nil {
		return 0
	}
	found := b.exits[f]
	if found == nil {
		found = new(exitSearch)
		b.exits[f] = found
	}
	if found[depth] == 0 {
		found[depth] = searched | b.findDepartures(f, depth)
	}
	return found[depth]
}

func (b *Binary) findDepartures(f *indexer.Symbol, depth int) (found departures) {
	if end := endingOf(f.Name); end != returning {
		return [...]departures{killing: 0, exiting: exits, unwinding: unwinds}[end]
	}
	// BOLT loses track of control that goes through a split-off part.
	if _, isPart := parentName(f.Name); isPart && depth == 0 || depth == maxExitDepth && b.NoReturn(f.Address) {
		return unwinds
	} else if depth == maxExitDepth {
		return 0
	}
	for _, target := range b.outlineOf(f).targets {
		if found |= b.departures(b.Symbols().At(target), depth+1); found&unwinds != 0 {
			break
		}
	}
	return found
}
