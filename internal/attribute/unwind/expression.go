package unwind

import "github.com/hotlens/hotlens/internal/base/cursor"

// The operators of DWARF expressions that compilers and hand-written assembly use in CFI.
// None of them jumps, so every expression ends.
const (
	opDeref      = 0x06
	opConst1u    = 0x08
	opConst1s    = 0x09
	opConst2u    = 0x0a
	opConst2s    = 0x0b
	opConst4u    = 0x0c
	opConst4s    = 0x0d
	opConst8u    = 0x0e
	opConst8s    = 0x0f
	opConstu     = 0x10
	opConsts     = 0x11
	opDup        = 0x12
	opDrop       = 0x13
	opOver       = 0x14
	opSwap       = 0x16
	opAnd        = 0x1a
	opMinus      = 0x1c
	opMul        = 0x1e
	opNeg        = 0x1f
	opNot        = 0x20
	opOr         = 0x21
	opPlus       = 0x22
	opPlusUconst = 0x23
	opShl        = 0x24
	opShr        = 0x25
	opShra       = 0x26
	opXor        = 0x27
	opEq         = 0x29
	opGe         = 0x2a
	opGt         = 0x2b
	opLe         = 0x2c
	opLt         = 0x2d
	opNe         = 0x2e
	opLit0       = 0x30
	opLit31      = 0x4f
	opBreg0      = 0x70
	opBreg31     = 0x8f
	opBregx      = 0x92
	opNop        = 0x96
)

// An evaluation is an expression and its stack. The cursor's error stands for any fault in either.
type evaluation struct {
	cursor.Cursor
	stack []uint64
}

func (e *evaluation) push(values ...uint64) { e.stack = append(e.stack, values...) }

func (e *evaluation) pop() (value uint64) {
	if last := len(e.stack) - 1; last >= 0 {
		value, e.stack = e.stack[last], e.stack[:last]
	} else {
		e.Fail("the expression's stack is empty")
	}
	return value
}

// evaluate runs an expression, which starts with the CFA on its stack. Its End is Complete unless that fails.
func (w *walker) evaluate(expression []byte, cfa uint64) (value uint64, failure End) {
	e := evaluation{cursor.New(expression), append(make([]uint64, 0, 8), cfa)}
	for e.Len() > 0 && failure == Complete {
		switch op := e.U8(); {
		case op == opDeref:
			value, failure = w.load(e.pop())
			e.push(value)
		case op == opBregx:
			value, failure = w.value(rule{kind: ruleRegister, register: readRegister(&e.Cursor), offset: e.SLEB()}, cfa)
			e.push(value)
		case opBreg0 <= op && op <= opBreg31:
			value, failure = w.value(rule{kind: ruleRegister, register: register(op - opBreg0), offset: e.SLEB()}, cfa)
			e.push(value)
		case opLit0 <= op && op <= opLit31:
			e.push(uint64(op - opLit0))
		default:
			e.compute(op)
		}
	}
	if value = e.pop(); failure == Complete && e.Err() != nil {
		failure = NoRule
	}
	return value, failure
}

// compute runs an operator that reads neither registers nor memory.
func (e *evaluation) compute(op byte) {
	switch op {
	case opNop:
	case opConst1u:
		e.push(uint64(e.U8()))
	case opConst1s:
		e.push(uint64(int8(e.U8())))
	case opConst2u:
		e.push(uint64(e.U16()))
	case opConst2s:
		e.push(uint64(int16(e.U16())))
	case opConst4u:
		e.push(uint64(e.U32()))
	case opConst4s:
		e.push(uint64(int32(e.U32())))
	case opConst8u, opConst8s:
		e.push(e.U64())
	case opConstu:
		e.push(e.ULEB())
	case opConsts:
		e.push(uint64(e.SLEB()))
	case opDrop:
		e.pop()
	case opDup:
		top := e.pop()
		e.push(top, top)
	case opNeg:
		e.push(-e.pop())
	case opNot:
		e.push(^e.pop())
	case opPlusUconst:
		e.push(e.pop() + e.ULEB())
	default:
		b, a := e.pop(), e.pop()
		e.combine(op, a, b)
	}
}

// combine runs an operator of two operands, of which b was on top.
func (e *evaluation) combine(op byte, a, b uint64) {
	switch op {
	case opOver:
		e.push(a, b, a)
	case opSwap:
		e.push(b, a)
	case opAnd:
		e.push(a & b)
	case opOr:
		e.push(a | b)
	case opXor:
		e.push(a ^ b)
	case opPlus:
		e.push(a + b)
	case opMinus:
		e.push(a - b)
	case opMul:
		e.push(a * b)
	case opShl:
		e.push(a << b)
	case opShr:
		e.push(a >> b)
	case opShra:
		e.push(uint64(int64(a) >> b))
	case opEq, opGe, opGt, opLe, opLt, opNe:
		x, y := int64(a), int64(b)
		holds := [...]bool{x == y, x >= y, x > y, x <= y, x < y, x != y}
		if holds[op-opEq] {
			e.push(1)
		} else {
			e.push(0)
		}
	default:
		e.Fail("unknown operator %#x", op)
	}
}
