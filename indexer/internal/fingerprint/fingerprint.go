// Package fingerprint hashes a function's machine code so that neither its place
// nor that of the things it refers to matters.
//
// Each address in the code is replaced by what lies there: a place in the function
// itself, a symbol and an offset, or the value of a constant. An address that cannot
// be explained is hashed as it is, like the offset of a thread-local variable. Equal code
// may then have different fingerprints, which is the safe way to be wrong.
//
// It does not know what callees do or what variables hold. Nor does it know how long
// a constant array without a symbol is: of one that is neither text nor an x86-64
// jump table, only the first bytes count.
package fingerprint

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotlens/hotlens/indexer/internal/code"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	maxConstant  = 4096    // bytes of a string or named constant that count
	maxJumpTable = 1 << 16 // bytes
	arrayPrefix  = 8       // bytes of an array of unknown length; compilers keep smaller ones in the code
)

// Of returns the fingerprint of a function whose code is text.
func (m *Image) Of(architecture code.Architecture, f Function, text []byte) uint64 {
	spare, _ := m.rooms.Get().(*room)
	d := description{Image: m, self: f, size: uint64(len(text)), seen: map[code.Reference]uint64{}}
	d.room = room{append(spare.data[:0], text...), spare.references[:0]}
	defer func() { *spare = d.room; m.rooms.Put(spare) }()
	d.references = architecture.Split(d.references, d.data, f.Address)
	for _, r := range d.references {
		d.reference(r)
	}
	d.add("size", d.size)
	sum := sha256.Sum256(d.data)
	return binary.LittleEndian.Uint64(sum[:])
}

// A description is what gets hashed: the function's fixed bytes, then its references.
type description struct {
	*Image
	room
	self  Function
	size  uint64
	seen  map[code.Reference]uint64 // the data described so far, numbered
	taken map[uint64]bool           // see takes
}

// A room is the lists of a description, which one function leaves to the next.
type room struct {
	data       []byte
	references []code.Reference
}

// takes reports whether the function takes an address, so that one of its tables may start there.
func (d *description) takes(address uint64) bool {
	if d.taken == nil { // few functions have a table
		d.taken = map[uint64]bool{}
		for _, r := range d.references {
			if r.Use == code.TakeAddress && (!r.Absolute || !d.positionIndependent) && d.sectionAt(r.Target) != nil {
				d.taken[r.Target] = true
			}
		}
	}
	return d.taken[address]
}

func (d *description) add(label string, n uint64) {
	d.data = append(append(d.data, label...), 0)
	d.data = binary.AppendUvarint(d.data, n)
}

func (d *description) addBytes(label string, content []byte) {
	d.add(label, uint64(len(content)))
	d.data = append(d.data, content...)
}

func (d *description) reference(r code.Reference) {
	justNumber := r.Absolute && (d.positionIndependent || r.MaybeNumber && isRound(r.Target))
	if r.Use == code.Unknown || justNumber || !d.resolve(r) {
		d.add("number", r.Target)
	}
}

// isRound reports whether a number looks like a size or a mask, and so lies among a program's addresses only by chance.
func isRound(n uint64) bool { return n%0x10000 == 0 || (n+1)%0x10000 == 0 || n%100_000 == 0 }

// resolve describes what lies at the target, if it can.
func (d *description) resolve(r code.Reference) bool {
	if r.Target-d.self.Address < d.size {
		d.add("self", r.Target-d.self.Address)
		return true
	}
	s := d.sectionAt(r.Target)
	if r.Use == code.Branch || s != nil && s.Kind == objfile.Code {
		return d.function(r)
	}
	if s == nil {
		return false
	}
	if n, ok := d.seen[r]; ok {
		d.add("again", n)
		return true
	}
	if !d.dataAt(s, r) {
		return false
	}
	d.seen[r] = uint64(len(d.seen))
	return true
}

func (d *description) function(r code.Reference) bool {
	f, ok := d.functionAt(r.Target)
	switch {
	case ok && (!r.MaybeNumber || f.Address == r.Target):
		d.add(f.File, 0)
		d.add(stableName(f.Name), r.Target-f.Address)
	case r.Target == d.self.Address+d.size: // compilers let unreachable branches jump to the function's end
		d.add("self", d.size)
	default:
		return false
	}
	return true
}

func (d *description) dataAt(s *section, r code.Reference) bool {
	if s.isOffsetTable() {
		return !r.MaybeNumber && d.slot(s, r.Target)
	}
	object := d.objectAt(r.Target)
	if object == nil && r.Use == code.TakeAddress && !s.isConstant() {
		object = d.objectAt(r.Target - 1) // the end of an array
	}
	switch {
	case object != nil:
		d.object(object, r.Target)
		if s.isConstant() && object.Address >= s.Address {
			d.constant(s.from(object.Address, min(object.Size, maxConstant)))
		}
	case s.isConstant():
		return d.unnamedConstant(s, r)
	case r.MaybeNumber || d.stripped:
		return false
	default:
		d.add(s.Name, 0) // the compiler's own data, such as a table of pointers
	}
	return true
}

func (d *description) object(o *objfile.Symbol, address uint64) {
	d.add(stableObjectName(o.Name), address-o.Address)
}

// slot describes an entry of the global offset table by what it will hold.
func (d *description) slot(s *section, address uint64) bool {
	relocation, ok := d.slots[address]
	if content := s.from(address, 8); !ok && len(content) == 8 {
		relocation.Addend = binary.LittleEndian.Uint64(content)
	}
	d.add("slot", uint64(relocation.Type))
	if relocation.Symbol != "" {
		d.add(relocation.Symbol, relocation.Addend)
	} else {
		d.pointer(relocation.Addend)
	}
	return true
}

// pointer describes a number in data that may be an address. It follows no further pointers.
func (d *description) pointer(n uint64) {
	s := d.sectionAt(n)
	if s != nil && d.function(code.Reference{Target: n, MaybeNumber: n-d.self.Address >= d.size}) {
		return
	}
	if object := d.objectAt(n); object != nil {
		d.object(object, n)
	} else if s == nil || !s.isConstant() || !d.text(s, n) {
		d.add("number", n)
	}
}

// constant describes constant data, which holds addresses unless the binary is position-independent.
func (d *description) constant(content []byte) {
	for ; !d.positionIndependent && len(content) >= 8; content = content[8:] {
		d.pointer(binary.LittleEndian.Uint64(content))
	}
	d.addBytes("bytes", content)
}

func (d *description) unnamedConstant(s *section, r code.Reference) bool {
	switch {
	case r.Use == code.TakeAddress && (d.jumpTable(s, r.Target, 4) || d.jumpTable(s, r.Target, 8) || d.text(s, r.Target)):
	case r.Use == code.TakeAddress && s.hasEmptyString(r.Target):
		d.addBytes("text", nil)
	case r.MaybeNumber:
		return false
	case r.Use == code.Load:
		d.constant(s.from(r.Target, uint64(r.Size)))
	default:
		d.constant(s.from(r.Target, arrayPrefix))
	}
	return true
}

// text describes the string at an address, if there is one.
func (d *description) text(s *section, address uint64) bool {
	text, _, _ := bytes.Cut(s.from(address, maxConstant), []byte{0})
	if !isText(text) {
		return false
	}
	d.addBytes("text", text)
	return true
}

// hasEmptyString tells "" from an array that starts with a zero, by the text beside it.
func (s *section) hasEmptyString(address uint64) bool {
	at := address - s.Address
	before, after := bytes.TrimSuffix(s.content[at-min(at, 2):at], []byte{0}), s.from(address, 2)[1:]
	return s.content[at] == 0 && (isText(before) || isText(after))
}

func isText(b []byte) bool {
	isBinary := func(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\x1b' }
	return len(b) > 0 && !slices.ContainsFunc(b, isBinary) && utf8.Valid(b)
}

// jumpTable describes the table at an address, if there is one. Its entries are
// 4-byte distances from its start or 8-byte addresses, and it ends at the first one
// that leads out of the function and its cold part.
func (d *description) jumpTable(s *section, start uint64, width int) bool {
	table := s.from(start, maxJumpTable)
	at := 0
	for ; at+width <= len(table) && (at == 0 || !d.takes(start+uint64(at))); at += width {
		target := start + uint64(int32(binary.LittleEndian.Uint32(table[at:])))
		if width == 8 {
			target = binary.LittleEndian.Uint64(table[at:])
		}
		if !d.jumpTarget(target) {
			break
		}
	}
	return at > 0
}

func (d *description) jumpTarget(address uint64) bool {
	if address-d.self.Address <= d.size {
		d.add("self", address-d.self.Address)
		return true
	}
	f, ok := d.functionAt(address)
	if !ok || f.Address == d.self.Address || parentName(f.Name) != parentName(d.self.Name) {
		return false
	}
	d.add("part", address-f.Address)
	return true
}

// parentName returns the name of the function that a cold part belongs to.
func parentName(name string) string {
	whole, _, _ := strings.Cut(name, ".cold")
	return whole
}
