package workspace

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
)

// StandardInput is the name of the profile that a Request has in Stdin.
const StandardInput = "-"

type pipedProfile struct{ content *io.SectionReader }

func (pipedProfile) name() string { return "standard input" }
func (pipedProfile) isFile() bool { return false }

func (p pipedProfile) read(_ context.Context, _ *regular.Stamps, use func(*io.SectionReader, time.Time) error) error {
	return use(io.NewSectionReader(p.content, 0, p.content.Size()), time.Now())
}

// splitStdin separates standard input from the other profiles. In an editor, which has none, its name is a file's.
func (l *loader) splitStdin(settings []string) (others []string, piped []profileSource) {
	if l.Stdin == nil || !slices.Contains(settings, StandardInput) {
		return settings, nil
	}
	return slices.DeleteFunc(slices.Clone(settings), func(s string) bool { return s == StandardInput }), []profileSource{pipedProfile{l.Stdin}}
}
