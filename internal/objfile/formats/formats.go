// Package formats opens an object file in the format that it has. A new format needs only a case in [ParseAll].
package formats

import (
	"slices"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/elffile"
	"github.com/hotlens/hotlens/internal/objfile/machofile"
)

// ParseAll reads the headers of an object file. It returns one file, or the slices of a universal one, the likeliest first.
func ParseAll(source *objfile.Source) ([]objfile.File, error) {
	if head, _ := source.Bytes(0, machofile.MagicSize); machofile.Recognizes(head) {
		return machofile.Parse(source)
	}
	file, err := elffile.Parse(source)
	return []objfile.File{file}, err
}

// Parse reads the headers of an object file. Of a universal one it takes the likeliest slice.
func Parse(source *objfile.Source) (objfile.File, error) { return ParseSlice(source, "") }

// ParseSlice is like Parse, but prefers the slice that has a build ID.
func ParseSlice(source *objfile.Source, buildID string) (objfile.File, error) {
	files, err := ParseAll(source)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(files, func(f objfile.File) bool { return buildID != "" && f.Header().BuildID == buildID })
	return files[max(i, 0)], nil
}

// Map maps the object file at path into memory. Its errors name the file.
func Map(path string) (*objfile.Mapped, error) { return MapSlice(path, "") }

// MapSlice is like Map, but prefers the slice that has a build ID.
func MapSlice(path, buildID string) (*objfile.Mapped, error) {
	return objfile.Map(path, func(source *objfile.Source) (objfile.File, error) { return ParseSlice(source, buildID) })
}

// IsLinkedMachO reports whether a file that begins with head is a Mach-O program, library or dSYM, or a universal file of them.
func IsLinkedMachO(head []byte) bool { return machofile.IsLinked(head) }
