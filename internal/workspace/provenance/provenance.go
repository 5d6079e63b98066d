// Package provenance decides whether counts may be shown as current. Three links must hold: the profile
// was recorded on that binary, the binary was compiled from that text, and the text is that file's.
//
// Each link is decided from evidence: IDs, checksums, inodes, and what debug info says about the text.
// A file's time may cast doubt on a link, but never proves one. The package searches for no files.
package provenance

// Evidence says why a link holds or does not, in words that follow the name of a file.
type Evidence string

// The evidence that a profile was recorded on a binary.
const (
	SameBuildID   Evidence = "has the build ID that the profile names"
	SameInode     Evidence = "is the very file that was mapped, by its inode"
	SameIDAndFits Evidence = "is not the very file that was mapped, but has its build ID, and the samples fit its code"
	SameProbes    Evidence = "has the checksums that the profile gives for its functions"
	CodeFits      Evidence = "was chosen by its name and shape, not by an ID"
	SameCode      Evidence = "was built again; the functions whose machine code is unchanged keep their counts"

	OtherBuildID     Evidence = "has another build ID than the profile names"
	CodeDiffers      Evidence = "has code that most of the profile does not fit"
	Deleted          Evidence = "was deleted or replaced while the program had it in memory"
	ReplacedMidway   Evidence = "was replaced during the recording, so perf noted the build ID of the wrong file"
	WrittenMidway    Evidence = "was written to during the recording, after it had been mapped"
	ReplacedSinceRun Evidence = "is another file than the one that was mapped, and the profile has no build ID to compare"
)

// The evidence that a binary was compiled from a text.
const (
	SameChecksum Evidence = "has the checksum in the debug info"
	TextFits     Evidence = "has its functions and statements where the debug info says"
	CopyFits     Evidence = "is a later copy, with its functions and statements where the debug info says"
	KeptText     Evidence = "was edited since; the counts follow from the text that was kept when the build was first seen"
	GitText      Evidence = "was edited since; the counts follow from the version in git that fits the debug info"
	OriginalText Evidence = "differs from the file in the folder of the build; the counts follow from that one"
	RevisionText Evidence = "was read from git at the profiled revision; the counts follow from that version"

	RevisionMissing Evidence = "was profiled at a revision that is not in this clone"
	RevisionsDiffer Evidence = "differs between the revisions that the profile mixes"
	OtherRevision   Evidence = "does not fit the profile as it is in the revision that was named"
	OtherChecksum   Evidence = "has another checksum than the debug info gives"
	TextMoved       Evidence = "has functions or statements on other lines than the debug info says"
	WrittenLater    Evidence = "was written after the build, and the debug info has no checksum to clear it"
	RebuiltSince    Evidence = "may have changed: the program was built again since the profiled build, and there is no checksum"
	Namesake        Evidence = "only has the name of the file that was compiled"
)

// Holds reports whether the evidence is for its link, and not against it.
func (e Evidence) Holds() bool {
	switch e {
	case "", OtherBuildID, CodeDiffers, Deleted, ReplacedMidway, WrittenMidway, ReplacedSinceRun, OtherChecksum, TextMoved, WrittenLater, RebuiltSince, Namesake,
		RevisionMissing, RevisionsDiffer, OtherRevision:
		return false
	}
	return true
}
