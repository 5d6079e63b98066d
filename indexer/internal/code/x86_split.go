package code

func splitX86(references []Reference, text []byte, address uint64) []Reference {
	for at := 0; at < len(text); {
		const leastWithAddress = 6 // an opcode, ModRM and four bytes
		if size := commonSize(text[at:]); size > 0 && size < leastWithAddress {
			at += int(size)
			continue
		}
		var x x86
		if !x.parse(text[at:]) {
			break
		}
		instruction := text[at:]
		at += int(x.size)
		take := func(f field, r Reference) {
			r.Target = uint64(f.in(instruction))
			if !r.Absolute {
				r.Target += address + uint64(at)
			}
			references = append(references, r)
			clear(instruction[f.at:][:f.size])
		}
		if x.displacement.size == 4 && x.prefixes&threadLocal == 0 {
			take(x.displacement, x.memoryReference())
		}
		if x.branch {
			take(x.immediate, Reference{Use: Branch})
		} else if x.immediate.size >= 4 && x.mayHoldAddress() {
			take(x.immediate, Reference{Use: TakeAddress, Absolute: true, MaybeNumber: true})
		}
	}
	return references
}

func (x *x86) memoryReference() Reference {
	const lea = 0x8d
	if x.opcode == lea || !x.ripRelative {
		return Reference{Use: TakeAddress, Absolute: !x.ripRelative, MaybeNumber: !x.ripRelative && x.opcode == lea}
	}
	return Reference{Use: Load, Size: x.operandSize()}
}

// mayHoldAddress tells moves, pushes, sums and comparisons from masks and factors.
func (x *x86) mayHoldAddress() bool {
	switch x.opcode {
	case 0x05, 0x2d, 0x3d, 0x68, 0xc7, 0xa0, 0xa1, 0xa2, 0xa3:
		return true
	case 0x81:
		return x.extension() == 0 || x.extension() == 5 || x.extension() == 7
	}
	return x.opcode&^7 == 0xb8
}

// operandSize returns the size of the memory operand. It is exact for the instructions
// with which compilers read constants, and too large for some others.
func (x *x86) operandSize() uint8 {
	opcodeMap, op := x.opcode>>8, uint8(x.opcode)
	switch {
	case x.prefixes&broadcast != 0:
		return x.elementSize()
	case opcodeMap == 0 && op&0xf8 == 0xd8:
		return x.x87Size()
	case opcodeMap == 0:
		return x.elementSize()
	case opcodeMap == 1:
		return x.sseSize(op)
	case opcodeMap == 2:
		return x.map2Size(op)
	}
	return x.vectorSize()
}

func (x *x86) vectorSize() uint8 { return 16 << x.vectorLength }

func (x *x86) elementSize() uint8 {
	if x.rex&rexW != 0 {
		return 8
	}
	return 4
}

func (x *x86) x87Size() uint8 {
	switch x.opcode {
	case 0xd8, 0xd9, 0xda:
		return 4
	case 0xdb:
		return 10
	}
	return 8
}

func (x *x86) sseSize(op uint8) uint8 {
	arithmetic := op == 0x10 || op == 0x2a || op == 0x2c || op == 0x2d || op == 0xc2 || op&0xf0 == 0x50 && op != 0x5b
	compare := op == 0x2e || op == 0x2f
	switch {
	case op == 0x6e: // MOVD, MOVQ
		return x.elementSize()
	case arithmetic && x.prefixes&repeat != 0 && op != 0x2a, compare && x.prefixes&operand16 == 0:
		return 4
	case arithmetic && x.prefixes&(repeat|repeatNot) != 0, compare, op == 0x7e:
		return 8
	case (op == 0x12 || op == 0x16) && x.prefixes&repeat == 0 && x.vectorLength == 0: // MOVLPS, MOVHPS, MOVDDUP
		return 8
	}
	return x.vectorSize()
}

func (x *x86) map2Size(op uint8) uint8 {
	switch {
	case op == 0x78, op == 0x79: // broadcasts, as are the next three
		return op - 0x77
	case op == 0x18, op == 0x58:
		return 4
	case op == 0x19, op == 0x59:
		return 8
	case op == 0x1a, op == 0x5a:
		return 16
	case op&0xe8 == 0x20 && op&7 < 6 && x.prefixes&operand16 != 0: // PMOVSX, PMOVZX
		return x.vectorSize() / [...]uint8{2, 4, 8, 2, 4, 2}[op&7]
	case op >= 0x90 && op < 0xc0 && op&9 == 9: // scalar FMA
		return x.elementSize()
	}
	return x.vectorSize()
}
