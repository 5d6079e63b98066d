package attribute

import (
	"strings"

	"github.com/hotlens/hotlens/indexer"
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

// noReturn reports whether a call of an address never comes back. Several goroutines may ask at once.
func (b *Binary) noReturn(callee indexer.Address) bool {
	if known, ok := b.fatal.Load(callee); ok {
		return known == true
	}
	f := b.Symbols().At(callee)
	fatal := callee != 0 && f != nil && (endingOf(f.Name) != returning || !b.mayReturn(f))
	b.fatal.Store(callee, fatal)
	return fatal
}

// kills reports whether a call of an address ends the process with no profile written.
func (b *Binary) kills(callee indexer.Address) bool {
	f := b.Symbols().At(callee)
	return f != nil && endingOf(f.Name) == killing
}

// mayReturn looks for a way out of f. It spares itself large functions, which
// nearly all have one.
func (b *Binary) mayReturn(f *indexer.Symbol) bool {
	const largestFatalFunction = 2048
	if f.Size > largestFatalFunction {
		return true
	}
	code, ok := b.decoded[f]
	if !ok {
		code, _ = b.AppendInstructions(nil, *f, nil)
	}
	return code.Returns()
}

// vanishing returns a test of whether control that goes to an address may have
// left the program's counted edges there. exited says whether the program may
// have ended by calling exit.
func (b *Binary) vanishing(exited bool) func(indexer.Address) bool {
	return func(target indexer.Address) bool { return b.vanishes(descent{b.Symbols().At(target), 0, exited}) }
}

// A descent is a step of the search that vanishing makes, so many calls deep.
type descent struct {
	f      *indexer.Symbol
	depth  int
	exited bool
}

func (b *Binary) vanishes(d descent) bool {
	const maxDepth = 3
	if d.f == nil {
		return false
	}
	if end := endingOf(d.f.Name); end != returning {
		return end == unwinding || end == exiting && d.exited
	}
	if _, isPart := parentName(d.f.Name); isPart && d.depth == 0 {
		return true // BOLT loses track of control that goes through a split-off part
	}
	if d.depth == maxDepth {
		return b.noReturn(d.f.Address)
	}
	result, ok := b.vanished[d]
	if !ok {
		code := b.code(d.f)
		for i := 0; i < len(code) && !result; i++ {
			leaves := code[i].Target != 0 && code.Target(i) < 0
			result = leaves && b.vanishes(descent{b.Symbols().At(code[i].Target), d.depth + 1, d.exited})
		}
		b.vanished[d] = result
	}
	return result
}
