package disasm

import (
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

func decodeARM64(code []byte, address uint64) Instruction {
	if len(code) != 4 {
		return Bytes(code)
	}
	word := binary.LittleEndian.Uint32(code)
	if text := laterARM64(word); text != "" {
		return Instruction{Text: text}
	}
	inst, err := arm64asm.Decode(code)
	if err != nil {
		return Instruction{Text: fmt.Sprintf(".inst 0x%08x", word), Undecoded: true}
	}
	in := Instruction{Text: strings.TrimSpace(arm64asm.GNUSyntax(inst))}
	in.Text = strings.NewReplacer("b.cs ", "b.hs ", "b.cc ", "b.lo ").Replace(in.Text) // as compilers write them
	for _, arg := range inst.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok {
			if inst.Op == arm64asm.ADRP {
				address &^= 0xfff
			}
			in.Text = strings.Replace(in.Text, distance.String(), fmt.Sprintf("%#x", address+uint64(distance)), 1)
		}
	}
	return in
}

// laterARM64 writes the instructions that x/arch lacks and hot code often has, or returns "".
func laterARM64(word uint32) string {
	switch {
	case word&0x3fa07c00 == 0x08a07c00:
		return atomic("cas", word, word>>22&1, word>>15&1)
	case word&0x3f20fc00 == 0x38208000:
		return atomic("swp", word, word>>23&1, word>>22&1)
	case word&0x3f208c00 == 0x38200000:
		operation := [...]string{"add", "clr", "eor", "set", "smax", "smin", "umax", "umin"}[word>>12&7]
		return atomic("ld"+operation, word, word>>23&1, word>>22&1)
	case word&0x3ffffc00 == 0x38bfc000:
		return fmt.Sprintf("ldapr%s %s, [%s]", sizeSuffix(word), register(word, 0), baseRegister(word))
	case word&0x9fe0fc00 == 0x0e809400:
		lanes := 2 << (word >> 30 & 1)
		return fmt.Sprintf("%cdot v%d.%ds, v%d.%db, v%d.%db", "su"[word>>29&1], word&31, lanes, word>>5&31, 4*lanes, word>>16&31, 4*lanes)
	case word&0xff3ffff0 == 0x2518e3e0:
		return fmt.Sprintf("ptrue p%d.%c", word&15, "bhsd"[word>>22&3])
	case word&0xff30ffe0 == 0x0420e3e0:
		return countElements("cnt", word)
	case word&0xff30fbe0 == 0x0430e3e0:
		return countElements([...]string{"inc", "dec"}[word>>10&1], word)
	case word&0xffffff3f == 0xd503241f:
		return "bti" + [...]string{"", " c", " j", " jc"}[word>>6&3]
	case word&0xffffff3f == 0xd503233f:
		return [...]string{"paciasp", "pacibsp", "autiasp", "autibsp"}[word>>6&3]
	case word&0xfffffbff == 0xd65f0bff:
		return [...]string{"retaa", "retab"}[word>>10&1]
	}
	return ""
}

func atomic(name string, word, acquire, release uint32) string {
	name += "a"[:acquire] + "l"[:release] + sizeSuffix(word)
	return fmt.Sprintf("%s %s, %s, [%s]", name, register(word, 16), register(word, 0), baseRegister(word))
}

// countElements writes an SVE instruction that works with the number of all elements of a vector.
func countElements(name string, word uint32) string {
	text := fmt.Sprintf("%s%c %s", name, "bhwd"[word>>22&3], strings.Replace(fmt.Sprint("x", word&31), "31", "zr", 1))
	if factor := word>>16&15 + 1; factor > 1 {
		text += fmt.Sprintf(", all, mul #%d", factor)
	}
	return text
}

func sizeSuffix(word uint32) string { return [...]string{"b", "h", "", ""}[word>>30] }

// register names the register whose number starts at a bit, in the size of the access.
func register(word uint32, bit int) string {
	size := [...]string{"w", "w", "w", "x"}[word>>30]
	if n := word >> bit & 31; n != 31 {
		return fmt.Sprint(size, n)
	}
	return size + "zr"
}

func baseRegister(word uint32) string {
	if n := word >> 5 & 31; n != 31 {
		return fmt.Sprint("x", n)
	}
	return "sp"
}
