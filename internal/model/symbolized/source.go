package symbolized

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A Source is a source file as it was when a binary was built from it.
type Source struct {
	Recorded *indexer.File // what debug info calls it
	Path     string        // on this machine
	Text     *linemap.Text // nil if it was not found
	Unsure   bool          // Text may be a later version
	Outdated bool          // the binary has been rebuilt since
}
