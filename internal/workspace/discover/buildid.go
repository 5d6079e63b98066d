package discover

import (
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
)

// perfIDLength is the number of hex digits to which perf pads or cuts a build ID.
const perfIDLength = 40

// SameBuildID reports whether a and b are one build ID, of which either may be
// as perf records it. An absent ID is the same as no other.
func SameBuildID(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == "" || !strings.EqualFold(a, b[:len(a)]) {
		return false
	}
	return len(a) == len(b) || len(a) == perfIDLength || len(b) == perfIDLength && strings.Trim(b[len(a):], "0") == ""
}

// InputBuildIDs returns the build IDs that the binary may have from which BOLT made an output.
// BOLT flips the last bit of the ID, and after release 22 the first bit as well.
func InputBuildIDs(output string) []string {
	id, err := hex.DecodeString(output)
	if err != nil || len(id) == 0 {
		return nil
	}
	id[len(id)-1] ^= 1
	older := hex.EncodeToString(id)
	id[0] ^= 0x80
	return []string{older, hex.EncodeToString(id)}
}

// IsInputBuildID reports whether BOLT gives its output one build ID if the input has the other.
func IsInputBuildID(input, output string) bool {
	return slices.ContainsFunc(InputBuildIDs(output), func(id string) bool { return SameBuildID(id, input) })
}

// spellings returns the IDs under which a file with that ID may be stored, the unpadded one first.
// They are hex, so safe in a path or URL.
func spellings(id string) []string {
	id = strings.ToLower(id)
	if _, err := hex.DecodeString(id); err != nil || len(id) < 4 {
		return nil
	}
	for _, length := range []int{16, 32} { // lld's default, and MD5 or a UUID
		if length < len(id) && SameBuildID(id[:length], id) {
			return []string{id[:length], id}
		}
	}
	return []string{id}
}

// byBuildID returns the places for a build ID in dir's .build-id folder, with each of the endings.
func byBuildID(dir, id string, endings ...string) []string {
	var paths []string
	for _, id := range spellings(id) {
		for _, ending := range endings {
			paths = append(paths, filepath.Join(dir, ".build-id", id[:2], id[2:]+ending))
		}
	}
	return paths
}

// InPerfCache returns the places where perf keeps a copy of a binary, and of its debug file.
func InPerfCache(id string) []string {
	return byBuildID(userDir("PERF_BUILDID_DIR", ".debug"), id, "/elf", "", "/debug")
}

// VDSOCopies returns the places where perf keeps a copy of the vDSO with a build ID.
func VDSOCopies(id string) []string {
	return byBuildID(userDir("PERF_BUILDID_DIR", ".debug"), id, "/vdso")
}

func hasBuildID(path, id string) bool {
	actual, err := indexer.BuildID(path)
	return err == nil && SameBuildID(actual, id)
}
