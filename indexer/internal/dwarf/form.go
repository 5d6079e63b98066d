package dwarf

import "github.com/hotlens/hotlens/internal/base/cursor"

// A form is the encoding of a value.
type form uint16

const (
	formAddr          form = 0x01
	formBlock2        form = 0x03
	formBlock4        form = 0x04
	formData2         form = 0x05
	formData4         form = 0x06
	formData8         form = 0x07
	formString        form = 0x08
	formBlock         form = 0x09
	formBlock1        form = 0x0a
	formData1         form = 0x0b
	formFlag          form = 0x0c
	formSdata         form = 0x0d
	formStrp          form = 0x0e
	formUdata         form = 0x0f
	formRefAddr       form = 0x10
	formRef1          form = 0x11
	formRef2          form = 0x12
	formRef4          form = 0x13
	formRef8          form = 0x14
	formRefUdata      form = 0x15
	formIndirect      form = 0x16
	formSecOffset     form = 0x17
	formExprloc       form = 0x18
	formFlagPresent   form = 0x19
	formStrx          form = 0x1a
	formAddrx         form = 0x1b
	formRefSup4       form = 0x1c
	formStrpSup       form = 0x1d
	formData16        form = 0x1e
	formLineStrp      form = 0x1f
	formRefSig8       form = 0x20
	formImplicitConst form = 0x21
	formLoclistx      form = 0x22
	formRnglistx      form = 0x23
	formRefSup8       form = 0x24
	formStrx1         form = 0x25
	formStrx2         form = 0x26
	formStrx3         form = 0x27
	formStrx4         form = 0x28
	formAddrx1        form = 0x29
	formAddrx2        form = 0x2a
	formAddrx3        form = 0x2b
	formAddrx4        form = 0x2c

	formGNUAddrIndex    form = 0x1f01
	formGNUStrIndex     form = 0x1f02
	formGNURefAlt       form = 0x1f20
	formGNUStrpAlt      form = 0x1f21
	formLLVMAddrxOffset form = 0x2001
)

// addressSize is that of every file we read, since they are all 64-bit.
const addressSize = 8

// A format is what the sizes of forms depend on.
type format struct {
	version    uint16
	offsetSize uint8 // 4, or 8 in 64-bit DWARF
}

// An encoding is how to find the end of a value: a size in bytes, or one of these.
type encoding int8

const (
	asULEB encoding = -1 - iota
	asCString
	asBlock // a ULEB length, then the bytes
	asOther
)

func (f format) encodingOf(fm form) encoding {
	switch fm {
	case formFlagPresent, formImplicitConst:
		return 0
	case formData1, formFlag, formRef1, formStrx1, formAddrx1:
		return 1
	case formData2, formRef2, formStrx2, formAddrx2:
		return 2
	case formStrx3, formAddrx3:
		return 3
	case formData4, formRef4, formRefSup4, formStrx4, formAddrx4:
		return 4
	case formAddr, formData8, formRef8, formRefSig8, formRefSup8:
		return 8
	case formData16:
		return 16
	case formRefAddr:
		if f.version == 2 {
			return addressSize
		}
		return encoding(f.offsetSize)
	case formStrp, formSecOffset, formStrpSup, formLineStrp, formGNURefAlt, formGNUStrpAlt:
		return encoding(f.offsetSize)
	case formUdata, formSdata, formRefUdata, formStrx, formAddrx, formLoclistx, formRnglistx, formGNUAddrIndex, formGNUStrIndex:
		return asULEB // no signed value that we use is ever negative
	case formString:
		return asCString
	case formBlock, formExprloc:
		return asBlock
	}
	return asOther
}

// A value is an attribute before its form is interpreted. The zero value is an absent one.
type value struct {
	number uint64 // for a string or a 16-byte value, its offset
	addend uint32 // to the address of a formLLVMAddrxOffset
	form   form
}

func (v value) present() bool { return v.form != 0 }

func readValue(c *cursor.Cursor, fm form, e encoding, f format) value {
	v := value{form: fm, number: uint64(c.Offset())}
	switch e {
	case 0:
		v.number = 1
	case 1, 2, 3, 4, 8:
		v.number = c.Uint(int(e))
	case 16:
		c.Skip(16)
	case asULEB:
		v.number = c.ULEB()
	case asCString:
		c.CString()
	case asBlock:
		c.Skip(c.ULEB())
	default:
		return readRareValue(c, fm, f)
	}
	return v
}

func readRareValue(c *cursor.Cursor, fm form, f format) value {
	switch fm {
	case formBlock1:
		c.Skip(uint64(c.U8()))
	case formBlock2:
		c.Skip(uint64(c.U16()))
	case formBlock4:
		c.Skip(uint64(c.U32()))
	case formLLVMAddrxOffset:
		return value{form: fm, number: c.ULEB(), addend: c.U32()}
	case formIndirect:
		fm = form(c.ULEB())
		if fm != formIndirect {
			return readValue(c, fm, f.encodingOf(fm), f)
		}
		fallthrough
	default:
		c.Fail("form %#x is unknown", uint16(fm))
	}
	return value{form: fm}
}

func (f format) readOffset(c *cursor.Cursor) uint64 {
	if f.offsetSize == 8 {
		return c.U64()
	}
	return uint64(c.U32())
}

// readLength reads the length that starts a unit or table, which also tells the size of its offsets.
func readLength(c *cursor.Cursor) (length uint64, offsetSize uint8) {
	length = uint64(c.U32())
	if length == 0xffffffff {
		return c.U64(), 8
	}
	return length, 4
}

func cursorAt(data []byte, offset uint64) cursor.Cursor {
	c := cursor.New(data)
	c.MoveTo(offset)
	return c
}
