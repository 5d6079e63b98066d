package dwarf

// A field is an attribute that we have a use for.
type field uint8

const (
	unused field = iota
	fieldSibling
	fieldName
	fieldLinkageName
	fieldOrigin
	fieldDeclFile
	fieldDeclLine
	fieldObjectPointer
	fieldType
	fieldLowPC
	fieldHighPC
	fieldRanges
	fieldCallFile
	fieldCallLine
	fieldCallColumn
	fieldDiscriminator

	// Those of a unit's root.
	fieldStmtList
	fieldCompDir
	fieldStrOffsetsBase
	fieldAddrBase
	fieldRnglistsBase
	fieldGNURangesBase
	fieldDWOName
	fieldDWOID

	fieldCount
)

// The attributes that decide how an entry is walked.
const (
	attributeSibling = 0x01
	attributeLowPC   = 0x11
	attributeRanges  = 0x55
)

func fieldOf(attribute uint64) field {
	switch attribute {
	case attributeSibling:
		return fieldSibling
	case 0x03:
		return fieldName
	case 0x10:
		return fieldStmtList
	case attributeLowPC:
		return fieldLowPC
	case 0x12:
		return fieldHighPC
	case 0x1b:
		return fieldCompDir
	case 0x31, 0x47: // abstract_origin, specification
		return fieldOrigin
	case 0x3a:
		return fieldDeclFile
	case 0x3b:
		return fieldDeclLine
	case 0x49:
		return fieldType
	case attributeRanges:
		return fieldRanges
	case 0x57:
		return fieldCallColumn
	case 0x58:
		return fieldCallFile
	case 0x59:
		return fieldCallLine
	case 0x64:
		return fieldObjectPointer
	case 0x6e, 0x2007: // the standard one, MIPS's
		return fieldLinkageName
	case 0x72:
		return fieldStrOffsetsBase
	case 0x73, 0x2133: // the standard one, GNU's
		return fieldAddrBase
	case 0x74:
		return fieldRnglistsBase
	case 0x76, 0x2130: // the standard one, GNU's
		return fieldDWOName
	case 0x2131:
		return fieldDWOID
	case 0x2132:
		return fieldGNURangesBase
	case 0x2136:
		return fieldDiscriminator
	}
	return unused
}

// An entry is the fields of a debugging information entry.
type entry [fieldCount]value
