package objfile

import "time"

// A DebugMapped is a [File] whose linker may have left the debug info in the object files, as Apple's does.
type DebugMapped interface {
	// DebugMap returns the object files that had debug info, in the order of the link.
	DebugMap() ([]Object, error)
	// Objects reads an object file or an archive of them, in which the objects of the debug map can then be looked up.
	Objects(*Source) (Objects, error)
}

// An Object is an object file, as the debug map of a binary remembers it.
type Object struct {
	Path      string    // of the file or of its archive
	Member    string    // its name in the archive, or ""
	Modified  time.Time // zero if the linker did not record it
	Functions []Symbol  // with their addresses in the binary
}

// Name returns what linkers call the object, such as "main.o" or "libz.a(inflate.o)".
func (o *Object) Name() string {
	if o.Member == "" {
		return o.Path
	}
	return o.Path + "(" + o.Member + ")"
}

// Objects returns an object of a debug map, with the address in it of each of its Functions.
// It fails unless all of those have the same code as in the binary.
type Objects func(*Object) (file File, addresses []uint64, err error)
