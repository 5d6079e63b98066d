package workspace

import (
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// guarded runs work on the file or folder at path, and turns a panic into a problem with it.
func guarded(path string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p := problem.Internal(path, cause)
			p.Path = path
			err = p
		}
	}()
	return work()
}

// findFaults joins each part of a recording by itself, and notes the binaries with which that panics.
func (a *attempt) findFaults(recording *attribute.Recording, matches []match) {
	for i, m := range matches {
		if m.binding == nil {
			continue
		}
		path := m.binding.Build.Ran().Info().Path
		if err := guarded(path, func() error {
			attribute.NewJoin(a.names).Add(recording, map[*attribute.Part]*attribute.Binding{recording.Parts[i]: m.binding}, nil)
			return nil
		}); err != nil {
			a.faults[path] = err
		}
	}
}
