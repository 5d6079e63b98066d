package code

import "encoding/binary"

const maxX86Size = 15

// jmpabs stands for APX's jump to a 64-bit address, which shares its opcode with a move.
const jmpabs = 0xffa1

// The prefixes that matter here, as bits of x86.prefixes.
const (
	operand16   = 1 << iota // 66
	repeat                  // f3
	repeatNot               // f2
	address32               // 67
	threadLocal             // 64 or 65
	vector                  // VEX, EVEX or XOP
	broadcast               // EVEX's flag for an operand that is one element
)

const (
	rexB = 1 << 0
	rexW = 1 << 3
)

// An x86 is the layout of one instruction.
type x86 struct {
	opcode       uint16 // its map in the high byte: 1 for 0f, 2 for 0f 38, 3 for 0f 3a
	prefixes     uint8
	rex          uint8
	modrm        uint8
	vectorLength uint8 // a vector has 16<<vectorLength bytes
	size         uint8
	displacement field
	immediate    field
	ripRelative  bool // the displacement counts from the instruction's end
	branch       bool // the immediate counts from the instruction's end
}

// A field is a number within an instruction.
type field struct{ at, size uint8 }

func (f field) in(text []byte) int64 {
	switch b := text[f.at:]; f.size {
	case 1:
		return int64(int8(b[0]))
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(b)))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(b)))
	default:
		return int64(binary.LittleEndian.Uint64(b))
	}
}

func decodeX86(text []byte, address uint64) Instruction {
	if size := commonSize(text); size > 0 {
		return Instruction{Size: size}
	}
	var x x86
	if !x.parse(text) {
		return Instruction{}
	}
	in := Instruction{Size: x.size, Kind: x.kind()}
	if x.branch {
		in.Target = address + uint64(x.size) + uint64(x.immediate.in(text))
	} else if x.opcode == jmpabs {
		in.Target = uint64(x.immediate.in(text))
	}
	return in
}

// commonSize is a short cut for the moves and sums that make up half of all code:
// at most a REX prefix, a one-byte opcode, and ModRM. It returns 0 for anything else.
func commonSize(text []byte) uint8 {
	if len(text) < maxX86Size {
		return 0
	}
	rex := oneIf(text[0]&0xf0 == 0x40)
	op, modrm, sib := text[rex], text[rex+1], text[rex+2]
	form := oneByteForms[op]
	if form != 'm' && form != 'B' || op == 0xff {
		return 0
	}
	sibSize, displacement := addressSizes(modrm, sib)
	return rex + 2 + sibSize + displacement + oneIf(form == 'B')
}

// addressSizes returns the sizes of the SIB byte and the displacement, given ModRM and the byte after it.
func addressSizes(modrm, next byte) (sib, displacement uint8) {
	mod, base := modrm>>6, modrm&7
	sib = oneIf(mod != 3) & oneIf(base == 4)
	noBase := oneIf(mod == 0) & (oneIf(base == 5) | sib&oneIf(next&7 == 5))
	return sib, oneIf(mod == 1) + 4*(oneIf(mod == 2)|noBase)
}

// oneIf turns a condition into a number, which spares the decoder a branch that the processor would often mispredict.
func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}

// A window is long enough for any reading of an instruction that starts in it,
// so that the length need be checked only once, at the end.
type window = [32]byte

// parse fills a zero x from the start of text, and reports whether an instruction is there.
func (x *x86) parse(text []byte) bool {
	var w *window
	if len(text) >= len(w) {
		w = (*window)(text)
	} else {
		w = new(window)
		copy(w[:], text)
	}
	x.readPrefixes(w)
	x.opcode = uint16(x.next(w))
	form := oneByteForms[x.opcode]
	if form == '+' {
		form = x.readEscape(w)
	}
	return x.readOperands(w, form) && int(x.size) <= min(len(text), maxX86Size)
}

func (x *x86) next(w *window) byte {
	x.size++
	return w[(x.size-1)%uint8(len(w))]
}

func (x *x86) skip(size uint8) field {
	x.size += size
	return field{x.size - size, size}
}

func (x *x86) readPrefixes(w *window) {
	for ; x.size < maxX86Size; x.size++ {
		b := w[x.size]
		form := oneByteForms[b]
		if form == 'r' {
			x.rex = b
			continue
		}
		if form != 'p' {
			return
		}
		x.rex = 0 // it counts only right before the opcode
		switch b {
		case 0x66:
			x.prefixes |= operand16
		case 0x67:
			x.prefixes |= address32
		case 0xf2:
			x.prefixes |= repeatNot
		case 0xf3:
			x.prefixes |= repeat
		case 0x64, 0x65:
			x.prefixes |= threadLocal
		}
	}
}

// readEscape reads on to the real opcode, and returns its form.
func (x *x86) readEscape(w *window) byte {
	switch x.opcode {
	case 0x0f:
		op := x.next(w)
		switch op {
		case 0x38:
			return x.readOpcode(w, 2)
		case 0x3a:
			return x.readOpcode(w, 3)
		}
		x.opcode = 0x100 | uint16(op)
		return twoByteForms[op]
	case 0xd5: // REX2
		x.rex = x.next(w)
		op := x.next(w)
		x.opcode = uint16(x.rex>>7)<<8 | uint16(op)
		if x.opcode == 0xa1 {
			x.opcode = jmpabs
			return 'o'
		}
		if x.opcode > 0xff {
			return twoByteForms[op]
		}
		return oneByteForms[op]
	case 0xc5: // two-byte VEX
		b := x.next(w)
		x.setVector(b&0x7f, b>>2&1)
		return x.readOpcode(w, 1)
	case 0x62: // EVEX
		first, second, third := x.next(w), x.next(w), x.next(w)
		x.setVector(second, third>>5&3)
		x.prefixes |= third >> 4 & 1 * broadcast
		return x.readOpcode(w, first&7)
	case 0x8f:
		if w[x.size]&0x1f < 8 { // POP, not XOP
			return 'm'
		}
	}
	first, second := x.next(w), x.next(w) // three-byte VEX, or XOP
	x.setVector(second, second>>2&1)
	return x.readOpcode(w, first&0x1f)
}

// setVector takes the prefixes that a vector prefix packs into the byte b.
func (x *x86) setVector(b, length uint8) {
	x.prefixes |= vector | [...]uint8{0, operand16, repeat, repeatNot}[b&3]
	x.rex, x.vectorLength = b>>7*rexW, length
}

// readOpcode reads an opcode of one of the regular maps, and returns its form.
func (x *x86) readOpcode(w *window, opcodeMap uint8) byte {
	op := x.next(w)
	x.opcode = uint16(opcodeMap)<<8 | uint16(op)
	switch opcodeMap {
	case 1:
		if op == 0x77 || op&0xfc == 0x70 || op&0xf8 == 0xc0 {
			return twoByteForms[op]
		}
		return 'm'
	case 2, 5, 6, 9:
		return 'm'
	case 3, 8:
		return 'B'
	case 4: // APX's forms of the integer instructions
		switch op {
		case 0x69, 0x6b, 0x80, 0x81, 0x83, 0xc0, 0xc1, 0xf6, 0xf7:
			return oneByteForms[op]
		case 0x24, 0x2c:
			return 'B'
		}
		return 'm'
	case 7, 10:
		return 'D'
	}
	return 'x'
}

func (x *x86) readOperands(w *window, form byte) bool {
	var immediate uint8
	switch form {
	case '.':
	case 'm':
		x.readModRM(w)
		if x.opcode == 0x178 && x.prefixes&vector == 0 && x.prefixes&(operand16|repeatNot) != 0 {
			immediate = 2 // EXTRQ and INSERTQ
		}
	case 'B':
		x.readModRM(w)
		immediate = 1
	case 'Z':
		x.readModRM(w)
		immediate = x.wordSize()
		x.branch = x.opcode == 0xc7 && x.modrm == 0xf8 // XBEGIN
	case 'D':
		x.readModRM(w)
		immediate = 4
	case 'g':
		x.readModRM(w)
		if x.extension() < 2 {
			immediate = [...]uint8{1, x.wordSize()}[x.opcode&1]
		}
	case 'b':
		immediate = 1
	case 'w':
		immediate = 2
	case 'e':
		immediate = 3
	case 'z':
		immediate = x.wordSize()
	case 'v':
		immediate = x.wordSize()
		if x.rex&rexW != 0 {
			immediate = 8
		}
	case 'o':
		immediate = 8
		if x.prefixes&address32 != 0 {
			immediate = 4
		}
	case 'j':
		immediate, x.branch = 1, true
	case 'J':
		immediate, x.branch = 4, true
	default:
		return false
	}
	x.immediate = x.skip(immediate)
	return true
}

// wordSize returns the size of a full immediate, which stays 4 for 64-bit operands.
func (x *x86) wordSize() uint8 {
	if x.prefixes&operand16 != 0 && x.rex&rexW == 0 {
		return 2
	}
	return 4
}

// extension returns the part of the opcode that some instructions keep in ModRM.
func (x *x86) extension() uint8 { return x.modrm >> 3 & 7 }

func (x *x86) readModRM(w *window) {
	x.modrm = x.next(w)
	x.ripRelative = x.modrm&0xc7 == 5
	sib, displacement := addressSizes(x.modrm, w[x.size])
	x.size += sib
	x.displacement = x.skip(displacement)
}

func (x *x86) kind() Kind {
	if x.prefixes&vector != 0 {
		return Plain
	}
	switch x.opcode {
	case 0xe8:
		return Call
	case 0xe9, 0xeb, jmpabs:
		return Jump
	case 0xff:
		return [8]Kind{2: Call, 3: Call, 4: Jump, 5: Jump}[x.extension()]
	case 0xc2, 0xc3, 0xca, 0xcb, 0xcf, 0x107, 0x135: // also IRET, SYSRET and SYSEXIT
		return Return
	case 0xcc, 0xf4, 0x10b, 0x1b9, 0x1ff: // INT3, HLT, UD2, UD1, UD0
		return Trap
	case 0x11f:
		return Nop
	case 0x90:
		if x.rex&rexB == 0 && x.prefixes&repeat == 0 { // else XCHG or PAUSE
			return Nop
		}
	}
	if x.branch {
		return ConditionalJump
	}
	return Plain
}
