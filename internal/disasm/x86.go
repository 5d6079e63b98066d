package disasm

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// The first bytes of AVX and AVX-512 instructions.
const (
	vex2 = 0xc5
	vex3 = 0xc4
	evex = 0x62
)

func decodeX86(code []byte, address uint64, syntax Syntax) Instruction {
	if string(code) == "\xf3\x0f\x1e\xfa" {
		return Instruction{Text: "endbr64"}
	}
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Op == 0 || inst.Len != len(code) || isMistaken(inst, code) {
		return Bytes(code)
	}
	var in Instruction
	for i, arg := range inst.Args {
		if mem, ok := arg.(x86asm.Mem); ok {
			mem = mendMemory(mem, inst, code)
			if inst.Args[i] = mem; mem.Base == x86asm.RIP {
				in.Data = address + uint64(len(code)) + uint64(mem.Disp)
			}
		}
	}
	in.Text = formatX86(inst, address, syntax)
	if inst.Broadcast && code[0] == evex {
		in.Text = withBroadcast(in.Text, inst, code)
	}
	return in
}

// isMistaken reports whether x/arch has taken an instruction that it does not know for an older one with a similar encoding.
func isMistaken(inst x86asm.Inst, code []byte) bool {
	if inst.Args[0] != nil && modRMOfAVX(code) >= len(code) { // or makes up the operands of one that is cut short
		return true
	}
	if code[0] == evex {
		return code[1]&0x0c != 0 || code[2]&0x04 == 0 // the maps for half precision and APX, and APX's registers
	}
	// In these groups, a prefix selects another instruction.
	switch inst.Opcode >> 16 {
	case 0x0fae:
		return code[0] == 0x66 || isRepeat(code[0]) && !strings.HasSuffix(inst.Op.String(), "SBASE")
	case 0x0f01, 0x0f09, 0x0fc7:
		return isRepeat(code[0])
	}
	return false
}

// modRMOfAVX returns where an AVX instruction has the byte that describes its operands, or 0 for any other instruction.
func modRMOfAVX(code []byte) int {
	switch code[0] {
	case vex2:
		return 3
	case vex3:
		return 4
	case evex:
		return 5
	}
	return 0
}

func isRepeat(prefix byte) bool { return prefix == 0xf2 || prefix == 0xf3 }

// mendMemory gives a displacement its sign, and an AVX operand the rip that x/arch drops.
func mendMemory(mem x86asm.Mem, inst x86asm.Inst, code []byte) x86asm.Mem {
	at := modRMOfAVX(code)
	if at > 0 && code[at]&0xc7 == 0x05 {
		mem.Base = x86asm.RIP
	}
	if hasFullAddress := at == 0 && inst.Opcode>>24&^3 == 0xa0; !hasFullAddress {
		mem.Disp = int64(int32(mem.Disp))
	}
	return mem
}

func formatX86(inst x86asm.Inst, address uint64, syntax Syntax) string {
	name := strings.ToLower(inst.Op.String())
	// x/arch takes the source of these for a write mask.
	if strings.HasPrefix(name, "vpmovm2") || strings.HasPrefix(name, "vpbroadcastm") {
		vector, mask := strings.ToLower(inst.Args[0].String()), strings.ToLower(inst.Args[1].String())
		vector = vector[:1] + "mm" + vector[1:]
		if syntax == ATT {
			return fmt.Sprintf("%s %%%s,%%%s", name, mask, vector)
		}
		return fmt.Sprintf("%s %s, %s", name, vector, mask)
	}
	if syntax == ATT {
		return x86asm.GNUSyntax(inst, address, nil)
	}
	text := x86asm.IntelSyntax(inst, address, nil)
	switch {
	case inst.Op == x86asm.NOP:
		text, _, _ = strings.Cut(strings.TrimPrefix(text, "data16 "), ",")
	case inst.Op == x86asm.LEA:
		text = strings.Replace(text, "ptr ", "", 1)
	case inst.Op == x86asm.CMPSD_XMM:
		text = strings.Replace(text, "_xmm", "", 1)
	case strings.HasPrefix(name, "j"), strings.HasPrefix(name, "set"), strings.HasPrefix(name, "cmov"):
		// Compilers write jg where x/arch writes jnle.
		words := strings.Split(text, " ")
		for i, word := range words {
			if word[0] == name[0] {
				words[i] = name
				break
			}
		}
		text = strings.Join(words, " ")
	}
	return text
}

// withBroadcast says how many times a memory operand is repeated. x/arch goes by
// the destination, which is wrong for conversions and comparisons.
func withBroadcast(text string, inst x86asm.Inst, code []byte) string {
	vectorBytes, elementBytes := 16<<(code[3]>>5&3), max(inst.MemBytes, 1)
	if name := inst.Op.String(); strings.HasPrefix(name, "VCVT") && (strings.HasSuffix(name, "PD") || strings.HasSuffix(name, "QQ")) {
		elementBytes = 8 // those of the result, which may be wider
	}
	if before, rest, ok := strings.Cut(text, "{1to"); ok {
		_, after, _ := strings.Cut(rest, "}")
		text = before + after
	}
	end := strings.IndexAny(text, "])") + 1
	if end == 0 { // an absolute address in AT&T syntax
		return Bytes(code).Text
	}
	return fmt.Sprintf("%s{1to%d}%s", text[:end], vectorBytes/elementBytes, text[end:])
}
