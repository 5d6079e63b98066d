package code

import (
	"encoding/binary"
)

// AArch64 builds an address in two instructions: ADRP puts its 4 KiB page in a
// register, and a later sum, load or store adds the rest. Only the register ties
// them together, so the splitter follows what the registers hold.
type arm64Splitter struct {
	references []Reference
	pages      []page // one for each ADRP so far
	now        registers
	atBranch   registers            // as of the last branch
	ahead      map[uint64]registers // as of a branch to each address
}

type page struct {
	address   uint64
	reference int // stands for the ADRP until the rest of an address is found
}

type registers struct {
	page    [32]int32 // 1 + an index into pages; 0 for any other value
	guessed uint32    // a bit for each register whose page comes from a guess at the path
}

func splitARM64(references []Reference, text []byte, address uint64) []Reference {
	s := arm64Splitter{references: references, ahead: map[uint64]registers{}}
	for rest := text; len(rest) >= arm64Size; rest, address = rest[arm64Size:], address+arm64Size {
		if known, ok := s.ahead[address]; ok {
			s.now = known
		}
		undoRelaxation(rest, address)
		a := arm64(binary.LittleEndian.Uint32(rest))
		binary.LittleEndian.PutUint32(rest, uint32(a&^s.step(a, address)))
	}
	return s.references
}

// undoRelaxation restores an ADRP and ADD that the linker turned into NOP and ADR,
// which it does or not depending on where the target lies.
func undoRelaxation(text []byte, address uint64) {
	if len(text) < 2*arm64Size || binary.LittleEndian.Uint32(text) != arm64Nop {
		return
	}
	a := arm64(binary.LittleEndian.Uint32(text[arm64Size:]))
	if a&0x9f000000 != 0x10000000 {
		return
	}
	target, register := address+arm64Size+a.addressDistance(), uint32(a&31)
	pages := uint32(target>>12 - address>>12)
	binary.LittleEndian.PutUint32(text, 0x90000000|pages&3<<29|pages>>2&0x7ffff<<5|register)
	binary.LittleEndian.PutUint32(text[arm64Size:], 0x91000000|uint32(target)&0xfff<<10|register<<5|register)
}

// addressDistance returns the number in an ADR or ADRP.
func (a arm64) addressDistance() uint64 {
	return uint64(a.signed(bits{5, 19})<<2) | a.unsigned(bits{29, 2})
}

// step notes the effect of an instruction, and returns the bits that a linker may have filled in.
func (s *arm64Splitter) step(a arm64, address uint64) arm64 {
	if kind, distance := a.kind(); kind != Plain && kind != Nop {
		s.branch(a, kind, distance, address)
		return distance.mask()
	}
	low, high := bits{29, 2}, bits{5, 19}
	distance := a.addressDistance()
	var linked arm64
	switch {
	case a&0x9f000000 == 0x90000000: // ADRP
		p := page{address&^0xfff + distance<<12, len(s.references)}
		s.pages = append(s.pages, p)
		s.references = append(s.references, Reference{Target: p.address, Use: Unknown})
		s.now.page[a&31] = int32(len(s.pages))
		s.now.guessed &^= 1 << (a & 31)
		return low.mask() | high.mask()
	case a&0x9f000000 == 0x10000000: // ADR
		s.references = append(s.references, Reference{Target: address + distance, Use: TakeAddress})
		linked = low.mask() | high.mask()
	case a&0x3b000000 == 0x18000000: // LDR (literal)
		s.references = append(s.references, Reference{Target: address + distance&^3, Use: Load, Size: 4 << (a >> 30 % 3)})
		linked = high.mask()
	case a&0xffc00000 == 0x91000000: // ADD (immediate)
		linked = s.complete(a, 1, Reference{Use: TakeAddress})
	case a&0x3b000000 == 0x39000000: // load or store with an unsigned offset
		size := uint8(1) << (a >> 30)
		if a&0x04800000 == 0x04800000 {
			size = 16
		}
		linked = s.complete(a, size, Reference{Use: Load, Size: size})
	}
	s.overwrite(a)
	return linked
}

// complete adds an instruction's offset to the page in its base register, if that holds one.
func (s *arm64Splitter) complete(a arm64, scale uint8, r Reference) arm64 {
	base, offset := a>>5&31, bits{10, 12}
	if s.now.page[base] == 0 {
		return 0
	}
	p := s.pages[s.now.page[base]-1]
	s.references[p.reference].Target = 0
	r.Target = p.address + a.unsigned(offset)*uint64(scale)
	r.MaybeNumber = s.now.guessed>>base&1 != 0
	s.references = append(s.references, r)
	return offset.mask()
}

// overwrite forgets the pages in the general registers that an instruction sets.
func (s *arm64Splitter) overwrite(a arm64) {
	const loadBit = 1 << 22
	switch {
	case a&0x1fe00000 == 0x1a400000: // CCMP and CCMN keep flags where others name a register
	case a&0x1c000000 == 0x10000000, a&0x0e000000 == 0x0a000000: // data processing
		s.now.page[a&31] = 0
	case a&0x3e000000 == 0x28000000: // LDP, STP
		if a&loadBit != 0 {
			s.now.page[a&31], s.now.page[a>>10&31] = 0, 0
		}
	case a&0x3e000000 == 0x38000000 && a>>22&3 != 0, a&0x3f000000 == 0x18000000, a&0x3f400000 == 0x08400000: // other loads
		s.now.page[a&31] = 0
	case a&0xfff00000 == 0xd5300000, a&0x7f26fc00 == 0x1e200000, a&0x7f27fc00 == 0x1e260000, a&0xbfe0ec00 == 0x0e002c00: // MRS, FCVT, FMOV, UMOV
		s.now.page[a&31] = 0
	}
}

func (s *arm64Splitter) branch(a arm64, kind Kind, distance bits, address uint64) {
	if distance.width > 0 {
		target := address + uint64(a.signed(distance)*arm64Size)
		s.references = append(s.references, Reference{Target: target, Use: Branch})
		if kind != Call && target > address {
			s.ahead[target] = s.now
		}
	}
	switch kind {
	case Call:
		clear(s.now.page[:19]) // the callee need not keep x0 to x18
	case ConditionalJump:
		s.atBranch = s.now
	case Jump:
		s.atBranch = s.now
		fallthrough
	default:
		// Control does not come this way. Unless a branch seen so far leads to the next
		// instruction, a jump table or a loop does, most likely with the same registers.
		s.now = s.atBranch
		s.now.guessed = 1<<32 - 1
	}
}
