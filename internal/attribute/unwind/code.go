package unwind

import (
	"bytes"
	"encoding/binary"

	"github.com/hotlens/hotlens/internal/objfile"
)

// callEndingAt reports whether the bytes before an address can be a call, and for a direct one how far it goes from there.
func (m *Module) callEndingAt(address uint64) (distance int64, direct, found bool) {
	const longest = 7 // an x86-64 call through base, index and displacement, without its prefixes
	code := m.loaded(address - longest)
	if len(code) < longest {
		return 0, false, false
	}
	last := binary.LittleEndian.Uint32(code[longest-4:])
	if m.architecture == objfile.ARM64 {
		isBL, isBLR := last&0xfc000000 == 0x94000000, last&0xfeff0000 == 0xd63f0000
		return int64(int32(last<<6)>>4) - 4, isBL, isBL || isBLR
	}
	if code[longest-5] == 0xe8 {
		return int64(int32(last)), true, true
	}
	for at := range longest - 1 {
		if modrm := code[at+1]; code[at] == 0xff && modrm>>3&7 == 2 && at+indirectCallSize(modrm, code[min(at+2, longest-1)]) == longest {
			return 0, false, true
		}
	}
	return 0, false, false
}

// indirectCallSize returns the size of an x86-64 call, given its ModRM byte and the byte after that.
func indirectCallSize(modrm, sib byte) int {
	mode, base := modrm>>6, modrm&7
	size := 2 + [...]int{0, 1, 4, 0}[mode]
	if mode != 3 && base == 4 {
		size, base = size+1, sib&7
	}
	if mode == 0 && base == 5 {
		size += 4
	}
	return size
}

// The code that a signal handler returns to. It calls rt_sigreturn.
const (
	x86Trampoline   = "\x48\xc7\xc0\x0f\x00\x00\x00" + "\x0f\x05" // mov $15, %rax; syscall
	arm64Trampoline = "\x68\x11\x80\xd2" + "\x01\x00\x00\xd4"     // mov x8, #139; svc #0
)

// trampolineRow returns the row of a signal trampoline, if the instruction at pc is in one.
// It goes by the code because Go, musl and AArch64's vDSO give their trampolines no usable CFI.
func (m *Module) trampolineRow(pc uint64) *row {
	// The kernel saves these registers in this order, at this offset from the stack pointer.
	code, firstSize, offset := x86Trampoline, uint64(7), int64(40)
	saved := []register{8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16}
	if m.architecture == objfile.ARM64 {
		code, firstSize, offset, saved = arm64Trampoline, 4, 312, nil
	}
	if !bytes.HasPrefix(m.loaded(pc), []byte(code)) && !bytes.HasPrefix(m.loaded(pc-firstSize), []byte(code)) {
		return nil
	}
	if saved == nil {
		for number := range register(maxColumns) {
			saved = append(saved, number)
		}
	}
	abi := abiOf(m.architecture)
	r := &row{kind: signalFrame, cfa: rule{kind: ruleRegister, register: abi.sp}, returnColumn: abi.pc}
	for i, number := range saved {
		r.columns = append(r.columns, column{number, rule{kind: ruleAtOffset, offset: offset + int64(i)*wordSize}})
	}
	return r
}
