package dwarf

import (
	"cmp"
	"fmt"
)

// maxOrigins bounds a chain of references from a copy of a function to its declaration. Real ones have up to 4.
const maxOrigins = 16

// A Function is what debug info declares. Symbol is part of a mapped file.
type Function struct {
	Symbol []byte // the linkage name, or else the plain name
	File   *File
	Line   uint32

	ClassFile *File // only if File is nil
	ClassLine uint32
}

// tables are what is needed to read any entry of one unit.
type tables struct {
	unit    *unit
	abbrevs *abbrevTable
	files   *fileTable
}

// function follows the origins of an entry, taking each fact from the first that has it.
func (r *reader) function(at reference) (Function, error) {
	var f Function
	var plain struct {
		unit *unit
		name value
	}
	var e entry
	var object reference
	for range maxOrigins {
		if at.object == nil || f.Symbol != nil && f.File != nil && f.Line != 0 {
			var err error
			if f.Symbol == nil && plain.unit != nil {
				f.Symbol, err = plain.unit.text(plain.name)
			}
			if err == nil && f.Line == 0 && f.File == nil {
				f.ClassFile, f.ClassLine = r.classDeclaration(object)
			}
			return f, err
		}
		t, err := r.readEntry(at, &e)
		if err == nil {
			err = r.complete(&f, t, &e)
		}
		if err != nil {
			return Function{}, err
		}
		if plain.unit == nil && e[fieldName].present() {
			plain.unit, plain.name = t.unit, e[fieldName]
		}
		if e[fieldObjectPointer].present() {
			object = t.unit.reference(e[fieldObjectPointer])
		}
		at = t.unit.reference(e[fieldOrigin])
	}
	return Function{}, fmt.Errorf(".debug_info, byte %d: a function's origins form a loop", at.offset)
}

// classDeclaration follows a method's "this" parameter through its types to its class, and returns where that is
// declared, if it can. gcc gives a lambda's operator() no declaration, but its class is declared where the lambda is written.
func (r *reader) classDeclaration(at reference) (*File, uint32) {
	var e entry
	for i := 0; i < maxOrigins && at.object != nil; i++ {
		t, err := r.readEntry(at, &e)
		if err != nil {
			break
		}
		if line := uint32(e[fieldDeclLine].number); line != 0 {
			if file, err := r.file(t, e[fieldDeclFile]); err == nil && file != nil {
				return file, line
			}
			break
		}
		at = cmp.Or(t.unit.reference(e[fieldType]), t.unit.reference(e[fieldOrigin]))
	}
	return nil, 0
}

func (r *reader) complete(f *Function, t *tables, e *entry) (err error) {
	if f.Line == 0 {
		f.Line = uint32(e[fieldDeclLine].number)
	}
	if f.File == nil {
		if f.File, err = r.file(t, e[fieldDeclFile]); err != nil {
			return err
		}
	}
	if f.Symbol == nil {
		f.Symbol, err = t.unit.text(e[fieldLinkageName])
	}
	return err
}

func (r *reader) file(t *tables, number value) (*File, error) {
	if !number.present() {
		return nil, nil
	}
	return t.files.file(number.number, r.files)
}

func (r *reader) readEntry(at reference, e *entry) (*tables, error) {
	t, err := r.tablesFor(at)
	if err != nil {
		return nil, err
	}
	c := t.unit.cursorAt(at.offset)
	return t, t.abbrevs.readEntry(&c, e)
}

// tablesFor returns the tables of the unit that holds an entry. After LTO or dwz, that is often another unit.
func (r *reader) tablesFor(at reference) (*tables, error) {
	if r.own.unit.holds(at) {
		return &r.own, nil
	}
	u := at.unit()
	if u == nil {
		return nil, fmt.Errorf("an entry refers to byte %d of .debug_info, which is in no readable unit", at.offset)
	}
	if t := r.others[u]; t != nil {
		return t, nil
	}
	t, err := r.readTables(u)
	if err != nil {
		return nil, fmt.Errorf("it refers to %v: %w", u, err)
	}
	r.others[u] = t
	return t, nil
}

func (r *reader) readTables(u *unit) (*tables, error) {
	abbrevs := r.otherAbbrevs[u.abbrevKey()]
	if abbrevs == nil {
		abbrevs = new(abbrevTable)
		if err := r.budget.take(func() (uint64, error) { return abbrevs.parse(u) }); err != nil {
			return nil, err
		}
		r.otherAbbrevs[u.abbrevKey()] = abbrevs
	}
	if u.object.split { // the units of one .dwo file share their skeletons' line table
		return &tables{u, abbrevs, r.own.files}, nil
	}
	lines := new(lineTable)
	return &tables{u, abbrevs, &lines.fileTable}, r.budget.take(func() (uint64, error) {
		err := lines.parse(u)
		return max(lines.program, lines.start) - lines.start, err // only the header is read
	})
}

// origin returns the entry that declares the function of the one being visited.
func (w *walker) origin(f *frame) reference {
	if f.role == inlinedCall {
		return w.unit.reference(w.entry[fieldOrigin])
	}
	return reference{w.unit.object, f.offset}
}
