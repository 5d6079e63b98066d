package stacks

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/profile"
)

// read reads a profile with the binaries of its folder.
func read(t *testing.T, path string) *profile.Profile {
	t.Helper()
	data := toolchain.ReadFile(t, path)
	p, _, err := Read(t.Context(), io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), Search{
		Finder: discover.New(t.Context(), filepath.Dir(path), discover.Options{}),
		Stamps: &regular.Stamps{}, Given: func() []indexer.Info { return nil }, Near: path,
		Refutes: func(*profile.Profile, profile.Module, string) bool { return false },
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// spell names a frame by its binary and its offset there.
func spell(place profile.Place) string {
	if place.Kind == profile.Kernel {
		return "kernel"
	}
	return fmt.Sprintf("%s+%x", filepath.Base(place.Module.Path), place.Offset)
}

// shareOf returns the share of a profile's weight that is in the samples that match.
func shareOf(p *profile.Profile, matches func(profile.Sample) bool) float64 {
	var matched, total float64
	for _, s := range p.Series[0].Samples {
		if total += float64(s.Weight); matches(s) {
			matched += float64(s.Weight)
		}
	}
	return matched / total
}

func isComplete(s profile.Sample) bool { return s.End == profile.EndComplete }

// functionsOf returns a function that names the frames of a stack that are in one binary, innermost first.
func functionsOf(t *testing.T, p *profile.Profile, path string) func(profile.Sample) []string {
	b, err := indexer.Open(path, indexer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	return func(s profile.Sample) (names []string) {
		for _, id := range s.Stack {
			if place := p.Places[id]; filepath.Base(place.Module.Path) == filepath.Base(path) {
				address, _ := b.Info().AddressOf(indexer.FileOffset(place.Offset))
				if symbol := b.Symbols().At(address); symbol != nil {
					names = append(names, symbol.Name)
				}
			}
		}
		return names
	}
}
