package report

import (
	"fmt"
	"io"
	"time"

	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// A Recording is a profile that has just been written.
type Recording struct {
	Path, Previous string // Previous is "" for a first run
	SetAside       string // the new name of a run of the other kind that the file had
	Samples        int64
	Exact          bool // it has counts, and no samples
	Elapsed        time.Duration
	Signal         string // what killed the program, if anything did
}

// Recorded writes what was recorded and, unless s is nil, its costliest lines.
func Recorded(w io.Writer, r Recording, s *workspace.Snapshot, st Style) error {
	const rows = 10 // the program's own output should stay on the screen
	p := newPage(w, st, "")
	if st.Width > 0 {
		p.emit("")
	}
	content := wording.Plural(uint64(r.Samples), "sample")
	if r.Exact {
		content = "exact counts"
	}
	text := fmt.Sprintf("wrote %s: %s in %s", r.Path, content, wording.Short(uint64(r.Elapsed), "nanoseconds"))
	if r.Signal != "" {
		text += fmt.Sprintf(", until a signal ended the program (%s)", r.Signal)
	}
	if r.SetAside != "" {
		kept := "exact counts"
		if r.Exact {
			kept = "samples"
		}
		text += fmt.Sprintf(". The %s that it had are now in %s", kept, r.SetAside)
	}
	p.paragraph(cell{"hotlens: ", faint}, cell{text: text})
	if s == nil {
		return p.finish()
	}
	p.root = s.Root
	p.rankings(s.Heat)[0](s.Heat, rows)
	if r.Previous != "" {
		p.note(fmt.Sprintf("hotlens report tells more. hotlens diff compares this run with the one before, %s.", r.Previous))
	} else {
		p.note("hotlens report tells more.")
	}
	return p.finish()
}
