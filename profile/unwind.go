package profile

import (
	"strings"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/profile/internal/perfdata"
)

// Options are the choices of [ReadWith].
type Options struct {
	// Unwind, if set, is called for each sample of perf record --call-graph dwarf, one call at a time.
	// It appends run-time addresses to frames: where the thread was, then one within each call that led there.
	Unwind func(frames []uint64, c *Capture) ([]uint64, StackEnd)

	// LocateGo, if set, returns the frames at a file offset of a Go program, innermost first, or nil.
	// FunctionLine is 0 in a frame whose function starts in another file. It corrects the files of a pprof profile.
	LocateGo func(program Module, offset uint64) []SourceLine

	// ByAddress takes the addresses of a pprof profile in place of its lines, in the binaries whose build IDs it has.
	ByAddress bool
}

// A Capture is what perf saved of a thread in place of its callers. It is valid only during the call that it is passed to.
type Capture struct {
	Machine      string   // as uname names it; "" if not recorded
	RegisterMask uint64   // the event's sample_regs_user
	Registers    []uint64 // one for each bit of the mask
	Stack        []byte   // the memory from the stack pointer on

	// Find returns the module that is mapped at an address, or nil, and the address's offset in its file.
	// A module has one pointer. The vDSO has the path "[vdso]", and other code without a file has none.
	Find func(address uint64) (module *ModuleInfo, offset uint64)
}

// A captureUnwinder passes the samples of one perf.data file to Options.Unwind.
type captureUnwinder struct {
	*builder
	capture   Capture
	space     perfdata.Space // of the current sample
	frames    []uint64
	byMapping map[*perfdata.Mapping]*ModuleInfo
	byModule  map[Module]*ModuleInfo
}

func newCaptureUnwinder(b *builder, f *perfdata.File) *captureUnwinder {
	u := &captureUnwinder{builder: b, byMapping: map[*perfdata.Mapping]*ModuleInfo{}, byModule: map[Module]*ModuleInfo{}}
	u.capture = Capture{Machine: f.Machine, Find: u.find}
	return u
}

// unwind adds the frames in user space to a sample's stack.
func (u *captureUnwinder) unwind(s *perfdata.Sample) (end StackEnd) {
	if len(s.UserRegisters) == 0 {
		if s.IsKernelThread {
			return EndComplete
		}
		return EndIncomplete
	}
	u.space = s.Space
	u.capture.RegisterMask, u.capture.Registers, u.capture.Stack = s.Event.UserRegisterMask, s.UserRegisters, s.UserStack
	u.frames, end = u.options.Unwind(u.frames[:0], &u.capture)
	s.SetUserFrames(u.frames)
	return end
}

func (u *captureUnwinder) find(address uint64) (*ModuleInfo, uint64) {
	m := u.space.Find(addr.Runtime(address))
	if m == nil {
		return nil, 0
	}
	info := u.byMapping[m]
	if info == nil {
		module := placeIn(m, m.Start).Module
		if strings.HasPrefix(m.Path, "[vdso") {
			module = moduleOf(m)
		}
		if info = u.byModule[module]; info == nil {
			info = new(u.moduleInfo(module))
			u.byModule[module] = info
		}
		u.byMapping[m] = info
	}
	return info, uint64(m.FileOffset(addr.Runtime(address)))
}
