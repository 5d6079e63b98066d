package history

import (
	"crypto/md5"
	"encoding/hex"
	"strings"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/regular"
	"github.com/hotlens/hotlens/internal/text"
)

const (
	sourcesKind   = "sources"
	maxSourceSize = 64 << 20
)

// An Origin is what line numbers come from: a binary, or a profile that has its own.
type Origin struct {
	Identity string
	Made     time.Time
}

// A Wanted is a source file as an origin records it, and where it is on this machine.
type Wanted struct {
	Recorded indexer.File
	Path     string
}

// A Version is a source file as an origin knew it.
type Version struct {
	Text *text.Text // nil if the file cannot be read
	Sure bool       // if not, Text is the file as it is now, and may be a later version
}

// AsBuilt returns the text that each file had when the origin was made, and remembers it.
func (s *Store) AsBuilt(origin Origin, files []Wanted) []Version {
	type key struct{ Recorded, Path string }
	kept := map[key]string{}
	s.getValue(sourcesKind, origin.Identity, &kept)
	known := len(kept)
	versions := make([]Version, len(files))
	for i, file := range files {
		k := key{file.Recorded.Path, file.Path}
		if content, ok := kept[k]; ok {
			versions[i] = Version{text.New(content), true}
			continue
		}
		if versions[i] = readAsBuilt(origin, file); versions[i].Sure {
			kept[k] = versions[i].Text.String()
		}
	}
	if len(kept) > known {
		s.putValue(sourcesKind, origin.Identity, kept)
	}
	return versions
}

func readAsBuilt(origin Origin, file Wanted) Version {
	data, err := regular.ReadFile(file.Path, maxSourceSize)
	if err != nil {
		return Version{}
	}
	content := string(data)
	if file.Recorded.MD5 != "" {
		return Version{text.New(content), hasChecksum(content, file.Recorded.MD5)}
	}
	return Version{text.New(content), !regular.StampOf(file.Path).Time().After(origin.Made)}
}

// hasChecksum reports whether content has an MD5, with the line ends of either kind of checkout.
func hasChecksum(content, want string) bool {
	matches := func(s string) bool {
		sum := md5.Sum([]byte(s))
		return hex.EncodeToString(sum[:]) == want
	}
	if matches(content) {
		return true
	}
	unix := strings.ReplaceAll(strings.TrimPrefix(content, "\uFEFF"), "\r\n", "\n")
	return matches(unix) || matches(strings.ReplaceAll(unix, "\n", "\r\n"))
}
