package machofile

import (
	"errors"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	archiveMagic     = "!<arch>\n"
	thinArchiveMagic = "!<thin>\n"
	memberHeaderSize = 60

	maxMemberName = 4096
)

// readArchive returns the members of a static library by name. Any other file comes back as one member named "".
func readArchive(source *objfile.Source, part extent) (map[string][]extent, error) {
	archive := &file{Source: source, extent: part}
	switch magic, _ := archive.read(extent{0, uint64(len(archiveMagic))}); string(magic) {
	case archiveMagic:
	case thinArchiveMagic:
		return nil, errors.New("it is a thin archive, which does not hold its members")
	default:
		return map[string][]extent{"": {part}}, nil
	}
	members := map[string][]extent{}
	var longNames string
	for at := uint64(len(archiveMagic)); at < part.size; at += at % 2 {
		header, err := archive.read(extent{at, memberHeaderSize})
		if err != nil {
			return nil, err
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 64)
		if err != nil {
			return nil, damaged("the archive's member at byte %d has no size", part.offset+at)
		}
		content, err := archive.read(extent{at + memberHeaderSize, size})
		if err != nil {
			return nil, err
		}
		name, skipped := memberName(strings.TrimSpace(string(header[:16])), content, longNames)
		if name == "//" {
			longNames = string(content)
		}
		at += memberHeaderSize + size
		members[name] = append(members[name], extent{part.offset + at - size + skipped, size - skipped})
	}
	return members, nil
}

// memberName returns a member's name, and how much of its content that takes up.
// Apple's and BSD's tools put a long name before the content, and GNU's into a table named "//".
func memberName(field string, content []byte, longNames string) (name string, skipped uint64) {
	number := func(prefix string) (uint64, bool) {
		digits, ok := strings.CutPrefix(field, prefix)
		n, err := strconv.ParseUint(digits, 10, 64)
		return n, ok && err == nil
	}
	if length, ok := number("#1/"); ok && length <= min(uint64(len(content)), maxMemberName) {
		return strings.TrimRight(string(content[:length]), "\x00"), length
	}
	if offset, ok := number("/"); ok && offset < uint64(len(longNames)) {
		name, _, _ = strings.Cut(longNames[offset:min(offset+maxMemberName, uint64(len(longNames)))], "/\n")
		return name, 0
	}
	if field == "//" {
		return field, 0
	}
	return strings.TrimSuffix(field, "/"), 0
}
