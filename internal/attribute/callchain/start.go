package callchain

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
)

// startsThread reports whether only start-up code can be outside a function. C libraries
// are often built without frame pointers, so a whole chain ends near there and not at _start.
func (f function) startsThread() bool {
	if f.End == 0 {
		return false
	}
	if s := f.binary.code.Symbols().At(indexer.Address(f.Start)); s != nil {
		return isStartFunction(s.Name)
	}
	// A stripped C library has no name for the functions that call main and a thread's routine.
	// What sets them apart is that they call through a pointer and never return.
	if f.binary.exported("__libc_start_main") == nil {
		return false
	}
	o := f.outline()
	return !o.returns && len(o.exits) == 0 && slices.ContainsFunc(o.calls, func(c call) bool { return c.target == 0 })
}

func isStartFunction(symbol string) bool {
	symbol, _, _ = strings.Cut(strings.TrimSuffix(symbol, ".abi0"), ".cold")
	switch symbol {
	case "main", "_start", "__libc_start_main", "__libc_start_call_main", "_dl_start", "_dl_start_user",
		"start_thread", "clone", "clone3", "__clone", "__clone3", "execute_native_thread_routine", "gomp_thread_start",
		"runtime.main", "runtime.goexit", "runtime.mstart", "runtime.mcall", "runtime.rt0_go":
		return true
	}
	return strings.HasPrefix(symbol, "_ZNSt6thread11_State_impl") && strings.HasSuffix(symbol, "6_M_runEv") || // std::thread
		strings.Contains(symbol, "__rust_begin_short_backtrace") || // Rust's main and threads
		strings.Contains(symbol, "6Thread3new12thread_start")
}
