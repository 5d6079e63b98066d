package code

import "encoding/binary"

const (
	arm64Size = 4
	arm64Nop  = 0xd503201f
)

// An arm64 is one instruction. It is decoded by hand because fingerprints need the bit fields that a linker fills in.
type arm64 uint32

// A bits is a field of an instruction.
type bits struct{ low, width uint8 }

func (b bits) mask() arm64 { return (1<<b.width - 1) << b.low }

func (a arm64) unsigned(b bits) uint64 { return uint64(a&b.mask()) >> b.low }

func (a arm64) signed(b bits) int64 {
	return int64(a) << (64 - b.low - b.width) >> (64 - b.width)
}

func decodeARM64(text []byte, address uint64) Instruction {
	if len(text) < arm64Size {
		return Instruction{}
	}
	a := arm64(binary.LittleEndian.Uint32(text))
	kind, distance := a.kind()
	in := Instruction{Size: arm64Size, Kind: kind}
	if distance.width > 0 {
		in.Target = address + uint64(a.signed(distance)*arm64Size)
	}
	return in
}

// kind also returns the field that holds a direct branch's distance, in instructions.
func (a arm64) kind() (kind Kind, distance bits) {
	switch {
	case a>>16 == 0: // UDF
		return Trap, bits{}
	case a&0x1c000000 != 0x14000000: // outside the group of branches and system instructions
		return Plain, bits{}
	case a&0xfc000000 == 0x14000000: // B
		return Jump, bits{0, 26}
	case a&0xfc000000 == 0x94000000: // BL
		return Call, bits{0, 26}
	case a&0xff00000e == 0x5400000e: // B.AL and B.NV
		return Jump, bits{5, 19}
	case a&0xff000000 == 0x54000000, a&0x7e000000 == 0x34000000: // B.cond, BC.cond; CBZ, CBNZ
		return ConditionalJump, bits{5, 19}
	case a&0x7e000000 == 0x36000000: // TBZ, TBNZ
		return ConditionalJump, bits{5, 14}
	case a&0x7e000000 == 0x74000000: // CB<cc>
		return ConditionalJump, bits{5, 9}
	case a&0xfeff0000 == 0xd61f0000: // BR and, like the next two, its authenticating forms
		return Jump, bits{}
	case a&0xfeff0000 == 0xd63f0000: // BLR
		return Call, bits{}
	case a&0xffff0000 == 0xd65f0000, a&0xffff0000 == 0xd69f0000, a&0xffc0001f == 0x5500001f: // RET, ERET, RETAASPPC
		return Return, bits{}
	case a&0xffe0001f == 0xd4200000, a&0xffe0001f == 0xd4400000: // BRK, HLT
		return Trap, bits{}
	case a == arm64Nop:
		return Nop, bits{}
	}
	return Plain, bits{}
}
