// Package formats opens an object file in the format that it has. A new format needs only a case in [Parse].
package formats

import (
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/elffile"
)

// Parse reads the headers of an object file.
func Parse(source *objfile.Source) (objfile.File, error) { return elffile.Parse(source) }

// Map maps the object file at path into memory. Its errors name the file.
func Map(path string) (*objfile.Mapped, error) { return objfile.Map(path, Parse) }
