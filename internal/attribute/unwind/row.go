package unwind

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A row says how to get from one instruction's registers to its caller's.
type row struct {
	kind         rowKind
	isGo         bool
	returnColumn register
	cfa          rule     // for the canonical frame address: the caller's stack pointer
	columns      []column // the registers that the function has changed
}

type rowKind uint8

const (
	described     rowKind = iota
	signalFrame           // its caller made no call, but was interrupted
	outermost             // it has no caller
	undescribed           // it has no CFI
	stub                  // it has no CFI, and never has a frame
	switchesStack         // only its frame pointer leads to its caller
	unusable              // its CFI is damaged, or known to mislead
)

type column struct {
	number register
	rule   rule
}

// A rule says what a register held in the caller.
type rule struct {
	kind       ruleKind
	register   register
	offset     int64
	expression []byte
}

type ruleKind uint8

const (
	ruleSameValue    ruleKind = iota
	ruleUndefined             // the value is lost
	ruleRegister              // register + offset
	ruleOffset                // CFA + offset
	ruleAtOffset              // the word at CFA + offset
	ruleExpression            // the result of expression
	ruleAtExpression          // the word at that result
)

// The call frame instructions. The first three hold an operand in their low six bits.
const (
	cfaAdvanceLoc = 0x40
	cfaOffset     = 0x80
	cfaRestore    = 0xc0

	cfaNop                 = 0x00
	cfaAdvanceLoc1         = 0x02
	cfaAdvanceLoc2         = 0x03
	cfaAdvanceLoc4         = 0x04
	cfaOffsetExtended      = 0x05
	cfaRestoreExtended     = 0x06
	cfaUndefined           = 0x07
	cfaSameValue           = 0x08
	cfaRegister            = 0x09
	cfaRememberState       = 0x0a
	cfaRestoreState        = 0x0b
	cfaDefCFA              = 0x0c
	cfaDefCFARegister      = 0x0d
	cfaDefCFAOffset        = 0x0e
	cfaDefCFAExpression    = 0x0f
	cfaExpression          = 0x10
	cfaOffsetExtendedSF    = 0x11
	cfaDefCFASF            = 0x12
	cfaDefCFAOffsetSF      = 0x13
	cfaValOffset           = 0x14
	cfaValOffsetSF         = 0x15
	cfaValExpression       = 0x16
	cfaNegateRAStateWithPC = 0x2c
	cfaNegateRAState       = 0x2d
	cfaGNUArgsSize         = 0x2e
)

// maxRememberedStates bounds nesting. Compilers use one level, and BOLT a few.
const maxRememberedStates = 256

// A state is the rules at one point of a CFI program.
type state struct {
	cfa   rule
	rules [maxColumns]rule
}

// An interpreter runs the instructions of a CIE and an FDE up to an address.
type interpreter struct {
	*cie
	state
	initial    state
	remembered []state
	location   uint64
}

func (f *fde) rowAt(address uint64, a objfile.Architecture) *row {
	in := interpreter{cie: &f.cie, location: f.Start}
	ok := in.run(f.cie.instructions, address)
	in.initial = in.state
	if !ok || !in.run(f.instructions, address) {
		return &row{kind: unusable}
	}
	r := &row{cfa: in.cfa, returnColumn: register(f.returnColumn)}
	switch returnRule := in.rules[r.returnColumn].kind; {
	case returnRule == ruleUndefined:
		return &row{kind: outermost}
	case returnRule == ruleSameValue && a == objfile.AMD64: // only a link register can hold a return address
		return &row{kind: unusable}
	case f.isSignalFrame:
		r.kind = signalFrame
	}
	var columns [maxColumns]column
	changed := columns[:0]
	for number, rule := range in.rules {
		if rule.kind != ruleSameValue {
			changed = append(changed, column{register(number), rule})
		}
	}
	r.columns = slices.Clone(changed)
	return r
}

// run reports whether the instructions are sound as far as they apply to the address.
func (in *interpreter) run(instructions []byte, address uint64) bool {
	c := cursor.New(instructions)
	for c.Len() > 0 && in.location <= address {
		switch op := c.U8(); op & 0xc0 {
		case cfaAdvanceLoc:
			in.advance(uint64(op & 0x3f))
		case cfaOffset:
			in.set(uint64(op&0x3f), rule{kind: ruleAtOffset, offset: int64(c.ULEB()) * in.dataAlignment})
		case cfaRestore:
			in.restore(uint64(op & 0x3f))
		default:
			in.execute(op, &c)
		}
	}
	return c.Err() == nil
}

func (in *interpreter) execute(op byte, c *cursor.Cursor) {
	switch op {
	case cfaNop, cfaNegateRAState, cfaNegateRAStateWithPC: // signatures are masked off every return address
	case cfaGNUArgsSize:
		c.ULEB()
	case cfaAdvanceLoc1:
		in.advance(uint64(c.U8()))
	case cfaAdvanceLoc2:
		in.advance(uint64(c.U16()))
	case cfaAdvanceLoc4:
		in.advance(uint64(c.U32()))

	case cfaOffsetExtended:
		in.set(c.ULEB(), rule{kind: ruleAtOffset, offset: int64(c.ULEB()) * in.dataAlignment})
	case cfaOffsetExtendedSF:
		in.set(c.ULEB(), rule{kind: ruleAtOffset, offset: c.SLEB() * in.dataAlignment})
	case cfaValOffset:
		in.set(c.ULEB(), rule{kind: ruleOffset, offset: int64(c.ULEB()) * in.dataAlignment})
	case cfaValOffsetSF:
		in.set(c.ULEB(), rule{kind: ruleOffset, offset: c.SLEB() * in.dataAlignment})
	case cfaRegister:
		in.set(c.ULEB(), rule{kind: ruleRegister, register: readRegister(c)})
	case cfaExpression:
		in.set(c.ULEB(), rule{kind: ruleAtExpression, expression: c.Bytes(c.ULEB())})
	case cfaValExpression:
		in.set(c.ULEB(), rule{kind: ruleExpression, expression: c.Bytes(c.ULEB())})
	case cfaUndefined:
		in.set(c.ULEB(), rule{kind: ruleUndefined})
	case cfaSameValue:
		in.set(c.ULEB(), rule{})
	case cfaRestoreExtended:
		in.restore(c.ULEB())

	case cfaDefCFA:
		in.cfa = rule{kind: ruleRegister, register: readRegister(c), offset: int64(c.ULEB())}
	case cfaDefCFASF:
		in.cfa = rule{kind: ruleRegister, register: readRegister(c), offset: c.SLEB() * in.dataAlignment}
	case cfaDefCFARegister:
		in.cfa.kind, in.cfa.register = ruleRegister, readRegister(c)
	case cfaDefCFAOffset:
		in.cfa.offset = int64(c.ULEB())
	case cfaDefCFAOffsetSF:
		in.cfa.offset = c.SLEB() * in.dataAlignment
	case cfaDefCFAExpression:
		in.cfa.kind, in.cfa.expression = ruleExpression, c.Bytes(c.ULEB())

	case cfaRememberState:
		if len(in.remembered) == maxRememberedStates {
			c.Fail("too many states are remembered")
		}
		in.remembered = append(in.remembered, in.state)
	case cfaRestoreState:
		if last := len(in.remembered) - 1; last >= 0 {
			in.state, in.remembered = in.remembered[last], in.remembered[:last]
		} else {
			c.Fail("no state is remembered")
		}
	default:
		c.Fail("unknown call frame instruction %#x", op)
	}
}

func (in *interpreter) advance(steps uint64) { in.location += steps * in.codeAlignment }

func (in *interpreter) set(number uint64, r rule) {
	if number < maxColumns {
		in.rules[number] = r
	}
}

func (in *interpreter) restore(number uint64) {
	if number < maxColumns {
		in.rules[number] = in.initial.rules[number]
	}
}

// readRegister turns any number that is out of range into one whose value is never known.
func readRegister(c *cursor.Cursor) register { return register(min(c.ULEB(), registerVG+1)) }
