package workspace

import (
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
)

// slowToRead is the size of debug info that takes long enough to read for a preview to be worth its cost.
const slowToRead = 64 << 20

// counts are a symbolized profile and what it was made from.
type counts struct {
	profiles   profileSet
	symbolized *symbolized.Profile
	origins    []origin         // by symbolized.SymbolCounts.Module
	moves      symbolized.Moves // to later builds
	modules    []Module
	restored   []recordedBinary // if the counts are from history, the binaries as they were then
	warnings   problem.List
}

// An origin is a binary that locations come from.
type origin struct {
	provenance.Origin
	path     string
	binary   *binaries.Binary // nil if it is known from history alone
	outdated bool
	isGo     bool
	later    bool               // it was built after the profile was taken
	extra    []indexer.Location // of code that has no counts, as evidence of what its sources were
}

func newOrigin(set *binaries.Set, b *binaries.Binary) origin {
	// Stripping writes the binary again, at any time after its debug file was split off.
	made := time.Unix(0, min(set.Stamps.Note(b.Info().Path).Modified, set.Stamps.Note(b.DebugPath()).Modified))
	made = provenance.BinaryWritten(set.Store, set.Identity(b), b.File, made)
	return origin{Origin: provenance.Origin{Identity: set.Identity(b), Made: made}, path: b.Info().Path, isGo: b.Info().HasGoTable, binary: b}
}

// programs returns the identities of the binaries that the counts are current for, by path.
func (c counts) programs() map[string]string {
	programs := map[string]string{}
	for _, o := range c.origins {
		if !o.outdated {
			programs[o.path] = programOf(o.Identity)
		}
	}
	return programs
}

// describe returns a snapshot that says what the counts were made from, and has no heat yet.
func (c counts) describe() *Snapshot {
	s := &Snapshot{
		Metrics: c.profiles.metrics, Modules: c.modules, Warnings: c.warnings,
		profileKey: c.profiles.contentKey(), programs: c.programs(), code: c.profiledBuilds(),
	}
	for _, file := range c.profiles.files {
		s.Profiles = append(s.Profiles, file.path)
		if file.source.isFile() {
			s.Inputs = append(s.Inputs, file.path)
		}
	}
	for _, m := range c.modules {
		s.Inputs = append(s.Inputs, m.files()...)
	}
	return s
}

// locate reads from debug info the source of all that has not been located yet.
func (l *loader) locate(c counts, set *binaries.Set, names *symname.Memo) (counts, error) {
	if err := l.ctx.Err(); err != nil {
		return c, err
	}
	c.profiles.dropRecords(!l.CountsOnly) // before debug info takes its share of memory
	set.DropDecoded()
	large := l.debugInfoSize(c) > slowToRead
	if large {
		l.enter(ReadingLargeDebugInfo)
	}
	if large && l.Preview != nil {
		l.preview(c, names)
	}
	for module, o := range c.origins {
		if o.binary == nil {
			continue
		}
		err := c.symbolized.Locate(module, func(addresses []indexer.Address) ([]indexer.Location, error) {
			locations, extra, err := set.LocateWith(o.binary, addresses, provenance.ExtraAddresses(c.symbolized, module))
			c.origins[module].extra = extra
			return locations, err
		})
		if err != nil {
			return c, err
		}
	}
	c.warnings.Add(set.Warnings()...)
	return c, nil
}

func (l *loader) debugInfoSize(c counts) (size int64) {
	for _, o := range c.origins {
		if o.binary != nil {
			size += l.stamps.Note(o.binary.DebugPath()).Size
		}
	}
	return size
}

// preview shows the functions' heat, for while debug info is being read.
func (l *loader) preview(c counts, names *symname.Memo) {
	partial := c.describe()
	partial.Root, partial.Settings, partial.Partial = l.Root, l.Settings, true
	partial.Heat, _ = heat.Of(c.symbolized, heat.Options{Names: names})
	l.Preview(partial)
}
