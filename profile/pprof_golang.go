package profile

import (
	"path"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// correctGoFiles gives each line its true file. Go's runtime records one file for a whole
// function, the first that it sees, though line directives may switch files within it.
func (r *pprofReader) correctGoFiles() {
	isGo := func(f *pprof.Function) bool { return strings.HasSuffix(f.Filename, ".go") }
	if r.options.LocateGo == nil || !slices.ContainsFunc(r.source.Function, isGo) {
		return
	}
	for _, l := range r.source.Location {
		place := pprofAddress(l)
		if place.Kind != FileOffset || len(l.Line) == 0 {
			continue
		}
		frames := r.options.LocateGo(place.Module, place.Offset)
		for i, line := range l.Line {
			// The runtime leaves out the frames of inlined wrappers.
			k := slices.IndexFunc(frames, func(f SourceLine) bool { return int64(f.Line) == line.Line })
			if k < 0 {
				break
			}
			corrected := *line.Function
			if path.Clean(corrected.Filename) != path.Clean(frames[k].File) {
				corrected.Filename = frames[k].File
			}
			corrected.StartLine = int64(frames[k].FunctionLine)
			l.Line[i].Function, frames = &corrected, frames[k+1:]
		}
	}
}
