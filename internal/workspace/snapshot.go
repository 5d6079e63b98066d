// Package workspace loads a folder's profiles and binaries into snapshots, and
// loads them again when they change. It knows nothing of editors or terminals.
package workspace

import (
	"io"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/internal/workspace/remarks"
	"github.com/hotlens/hotlens/internal/workspace/remote"
	"github.com/hotlens/hotlens/profile"
)

// A Request says what to load.
type Request struct {
	Root         string          // absolute
	Settings     config.Settings // from the editor or the command line; they win over .hotlens.toml
	BaseProfiles []string        // the runs of the baseline; they win over Settings.Baseline
	FindBaseline bool            // compare with the profile that came before the one that is found
	BaseBinaries []string        // the baseline's binaries, if not the same
	CacheDir     string          // "" for no cache
	CountsOnly   bool            // leave out what only hovers and jumps need
	ByAddress    bool            // go by the addresses of a pprof profile, not its lines; history is then neither read nor written
	Remarks      RemarkSearch    // what a command passes to FindRemarks after the load
	Progress     func(Progress)  // may be nil
	Preview      func(*Snapshot) // gets a Partial snapshot during a slow load; may be nil

	Entering func(Phase) // is told of the phases that change how much memory a load needs; may be nil

	Stdin *io.SectionReader // the profile that is named StandardInput; may be nil

	live         bool             // an editor asks, and will ask again
	fetched      *remote.Profiles // nil to fetch anew
	growing      *growingFiles    // nil unless the folder is watched
	placesAtOnce int              // 0 for defaultPlacesAtOnce
}

// A Phase is a part of a load.
type Phase uint8

// The phases.
const (
	ReadingLargeDebugInfo Phase = iota
	Summing                     // the binaries are closed, and nearly all that is allocated from here on is kept
)

// Progress is a step of a load.
type Progress struct {
	Message     string
	Done, Total int // both 0 where the step has no measure
}

// A Snapshot is the outcome of one load. It never changes, and holds no open file.
type Snapshot struct {
	Root     string
	Settings config.Settings // those in force, .hotlens.toml included

	Profile  *symbolized.Profile // nil if none has been loaded, or if Partial
	Heat     *heat.Heat          // of Profile; nil if none has been loaded
	Partial  bool                // Heat has functions only: the load is still reading debug info
	Metrics  []string            // those that the profiles offer
	Profiles []string            // absolute paths, or URLs
	Indexed  []string            // those of them whose entries Place knows
	Baseline []string            // the profiles that Heat is compared with
	Offers   []Offer             // the profiles that discovery found, newest first
	Modules  []Module
	Missing  []MissingSource // heaviest first
	Checked  []CheckedSource // heaviest first
	Warnings []problem.Problem
	Remarks  *remarks.Found // nil until WithRemarks

	// Filter is the one that picked the samples of Profile.
	Filter symbolized.Filter
	// NoMatch is set if it picked none. It is among Warnings too.
	NoMatch *problem.Problem

	// Failure is why the load gave no counts. Heat is then that of the last good load, if any.
	Failure *problem.Problem
	// Deleted is a profile that no longer exists, if Heat is still that profile's. Heat is then stale.
	Deleted string
	// BaseFailure is why Heat is not compared with the baseline that was asked for. It is among Warnings too.
	BaseFailure *problem.Problem

	// Inputs are the files whose change calls for another load, present or not.
	Inputs []string
	// Folders are where a new profile or binary would be noticed, likeliest first.
	Folders []string

	names                  map[string]string   // demangled, by symbol
	countsOnly             bool                // see Request
	otherMetrics           problem.List        // the warnings about profiles that lack the chosen metric
	builds                 map[string]ranBuild // see buildsOf
	base                   loaded              // what Heat is compared with
	filtered, filteredBase loaded              // what Filter picks of current and base; zero until a query has asked
	code                   []profiledBuild     // by symbolized.SymbolCounts.Module
	byAddress              *addressLoad
	places                 func() map[profile.Place]heat.Position
	realPaths              func() map[string]string // the keys of Heat.Files, by path without symbolic links

	listed  bool     // the load listed the whole folder
	records []string // the optimization records that it saw then

	// What the next load needs of this one.
	memory           history.Memory
	programs         map[string]string // the identities of the binaries that Heat is current for, by path
	awaited          []string          // the profiles that were still being written
	companions       []string          // the profiles of its run, if that wrote several
	profileKey       string
	stamps           map[string]regular.Stamp // of Inputs, before they were read
	current, earlier loaded
}

// An Offer is a profile that the user can choose.
type Offer struct {
	Paths    []string // a profile and its per-process siblings
	Format   string
	Modified time.Time
}

// A Module is a binary that the profiles are about.
type Module struct {
	Path    string
	BuildID string
	Status  Status
	Input   string // for a BOLT output, the binary that it was made from
	Debug   string // the separate debug file, if one is used
	System  bool   // it came with the operating system

	Evidence provenance.Evidence // for or against its being the profiled binary
}

// A Status says how sure it is that a binary is the profiled one.
type Status string

// The statuses.
const (
	Verified   Status = "verified" // by build ID or hashes
	Assumed    Status = "assumed"  // by name and shape
	Mismatched Status = "mismatched"
	Missing    Status = "missing"
)

// A CheckedSource is a source file with counts, and the evidence that they are about its text, or are not.
type CheckedSource struct {
	Path     string
	Evidence provenance.Evidence
}

// A MissingSource is a source file with counts that was not found, or that several files match equally well.
type MissingSource struct {
	Path   string
	Weight uint64
	Cure   string
	System string // the toolchain that it is part of, or the path of its binary if that came with the operating system
}
