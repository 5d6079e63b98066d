package dwarf

import (
	"encoding/hex"
	"path"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// A File is a version of a source file. One query gives one pointer for each.
type File struct {
	Path string
	MD5  string
}

// A fileSet interns files. Units that were compiled from different versions
// of a header have different checksums for it, and so different files.
type fileSet struct {
	mu    sync.Mutex
	files map[File]*File
}

func newFileSet() *fileSet { return &fileSet{files: map[File]*File{}} }

func (s *fileSet) intern(path, md5 string) *File {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := File{path, md5}
	if s.files[key] == nil {
		s.files[key] = new(key)
	}
	return s.files[key]
}

// A fileTable is the directories and files in the header of a line table, both numbered from 0.
type fileTable struct {
	unit  *unit
	line  []byte // the section
	dirs  []fileEntry
	files []fileEntry
}

type fileEntry struct {
	name     value
	dir      uint64
	md5      uint64 // its offset in the section; 0 if there is none
	interned *File
}

const (
	contentPath           = 1
	contentDirectoryIndex = 2
	contentMD5            = 5
)

// readOld reads the lists of DWARF 2 to 4, which count from 1.
func (t *fileTable) readOld(c *cursor.Cursor) {
	name := func() (value, bool) {
		v := value{form: formString, number: uint64(c.Offset())}
		return v, len(c.CString()) > 0
	}
	t.dirs = append(t.dirs, fileEntry{})
	t.files = append(t.files, fileEntry{})
	for v, ok := name(); ok; v, ok = name() {
		t.dirs = append(t.dirs, fileEntry{name: v})
	}
	for v, ok := name(); ok; v, ok = name() {
		t.files = append(t.files, fileEntry{name: v, dir: c.ULEB()})
		c.ULEB() // time
		c.ULEB() // size
	}
}

// appendEntries reads a list of DWARF 5, which starts with its own layout.
func appendEntries(list []fileEntry, c *cursor.Cursor, f format) []fileEntry {
	type column struct {
		content  uint64
		form     form
		encoding encoding
	}
	columns := make([]column, 0, 8)
	for range c.U8() {
		content, fm := c.ULEB(), form(c.ULEB())
		columns = append(columns, column{content, fm, f.encodingOf(fm)})
	}
	for range c.Count(c.ULEB(), 1) {
		var e fileEntry
		for _, col := range columns {
			switch v := readValue(c, col.form, col.encoding, f); {
			case col.content == contentPath:
				e.name = v
			case col.content == contentDirectoryIndex:
				e.dir = v.number
			case col.content == contentMD5 && v.form == formData16:
				e.md5 = v.number
			}
		}
		if !e.name.present() {
			c.Fail("a file or directory has no name")
		}
		if c.Err() != nil {
			break
		}
		list = append(list, e)
	}
	return list
}

// file returns the file with that number, or nil if the table has none.
func (t *fileTable) file(number uint64, set *fileSet) (*File, error) {
	if number >= uint64(len(t.files)) || !t.files[number].name.present() {
		return nil, nil
	}
	e := &t.files[number]
	if e.interned == nil {
		path, err := t.path(e)
		if err != nil {
			return nil, err
		}
		e.interned = set.intern(path, t.checksum(e))
	}
	return e.interned, nil
}

func (t *fileTable) path(e *fileEntry) (string, error) {
	name, err := t.text(e.name)
	if err != nil {
		return "", err
	}
	var dir, compDir []byte
	if e.dir < uint64(len(t.dirs)) {
		if dir, err = t.text(t.dirs[e.dir].name); err != nil {
			return "", err
		}
	}
	// In DWARF 5, directory 0 is the compilation directory itself.
	if e.dir != 0 || len(dir) == 0 {
		compDir, err = t.unit.text(t.unit.compDir)
	}
	return resolve(string(compDir), string(dir), string(name)), err
}

func (t *fileTable) text(v value) ([]byte, error) {
	if v.form == formString {
		return stringAt(".debug_line", t.line, v.number)
	}
	return t.unit.text(v)
}

func (t *fileTable) checksum(e *fileEntry) string {
	if e.md5 == 0 {
		return ""
	}
	// BOLT writes zeros for a file whose checksum it does not know.
	if sum := [16]byte(t.line[e.md5:]); sum != [16]byte{} {
		return hex.EncodeToString(sum[:])
	}
	return ""
}

// resolve joins parts of a path, each relative to the one before unless it is
// absolute. They may come from Windows, whatever system this is.
func resolve(parts ...string) string {
	from := 0
	for i := range parts {
		part := strings.ReplaceAll(parts[i], `\`, "/")
		if strings.HasPrefix(part, "/") || len(part) > 2 && part[1:3] == ":/" {
			from = i
		}
		parts[i] = part
	}
	return path.Join(parts[from:]...)
}
