package workspace

import (
	"io"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/internal/workspace/stacks"
	"github.com/hotlens/hotlens/profile"
)

// readWithStacks reads and digests a profile, and unwinds or repairs its stacks with the binaries that it names.
func (l *loader) readWithStacks(file *profileFile, content *io.SectionReader) (err error) {
	given := sync.OnceValue(func() []indexer.Info {
		set, err := l.newBinarySet(file.binaryPatterns)
		if err != nil {
			return nil // the join reports it
		}
		return set.Given
	})
	digest := sync.OnceValue(func() (err error) {
		if l.store != nil {
			file.digest, err = history.Digest(content)
		}
		return err
	})
	refutes := func(p *profile.Profile, m profile.Module, path string) bool {
		if digest() != nil {
			return false // the load fails
		}
		l.storeMu.Lock()
		defer l.storeMu.Unlock()
		recording := provenance.NewRecording(file.path, file.digest, p)
		why := recording.Refute(l.store, m)
		return why == provenance.WrittenMidway || why != "" && !recording.Mapped(m, path)
	}
	search := stacks.Search{Finder: l.finder, Stamps: l.stamps, Given: given, Near: file.path, Refutes: refutes, ByAddress: l.ByAddress}
	if file.Profile, file.stackBinaries, err = stacks.Read(l.ctx, content, search); err != nil {
		return err
	}
	return digest()
}

// stackBinaries names the binaries that the profiles' stacks were worked out with.
func (p profileSet) stackBinaries() []string {
	var all []string
	for _, file := range p.files {
		all = append(all, file.stackBinaries...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// hasWorseStacks reports whether a record's stacks lacked a binary that is at hand now, and had none that is not.
func (r buildRecord) hasWorseStacks(now []string) bool {
	isGone := func(binary string) bool { return !slices.Contains(now, binary) }
	return len(now) > len(r.StackBinaries) && !slices.ContainsFunc(r.StackBinaries, isGone)
}
