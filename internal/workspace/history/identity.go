package history

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/digest"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
)

// Digest identifies the content of a profile.
func Digest(r io.Reader) (string, error) {
	d := digest.New()
	_, err := io.Copy(d, r)
	return d.String(), err
}

const identityKind = "identity"

// Identity identifies the content of a binary, without reading it again if its stamp is the same.
func (s *Store) Identity(info indexer.Info) (string, error) {
	const clockTick = 2 * time.Second // within one, a second write could leave the stamp as it was
	stamp := regular.StampOf(info.Path)
	if s == nil || stamp.Changed == 0 || time.Since(time.Unix(0, stamp.Changed)) < clockTick {
		return identify(info)
	}
	key := fmt.Sprint(info.Path, stamp, info.BuildID)
	if known := s.get(identityKind, key); known != nil {
		return string(known), nil
	}
	identity, err := identify(info)
	if err == nil && regular.StampOf(info.Path) == stamp {
		s.put(identityKind, key, []byte(identity))
	}
	return identity, err
}

// identify digests a binary. A build ID will not do, since all of BOLT's outputs for one
// input share it, but it does vouch for the bulk of the debug info, which is then left unread.
func identify(info indexer.Info) (string, error) {
	file, err := regular.Open(info.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size := uint64(regular.StampOf(info.Path).Size)
	binaries, err := formats.ParseAll(objfile.FromReader(file, int64(size)))
	if err != nil {
		return "", fmt.Errorf("%s: %w", info.Path, err)
	}
	d, buffer := digest.New(), make([]byte, 256<<10)
	var sections []objfile.Section
	for _, binary := range binaries {
		sections = append(sections, binary.Header().Sections...)
		fmt.Fprint(d, binary.Header().BuildID) // which in Mach-O is in no section
	}
	for _, s := range sections {
		fmt.Fprintln(d, s.Name, s.Address, s.Size)
		bulk := strings.Contains(s.Name, "debug_") && !strings.HasSuffix(s.Name, "debug_line")
		vouchedFor := bulk && info.BuildID != ""
		if !s.InFile || s.Kind == objfile.StaticRelocations || vouchedFor {
			continue
		}
		if _, err := io.CopyBuffer(d, io.NewSectionReader(file, int64(min(s.Offset, size)), int64(min(s.Size, size))), buffer); err != nil {
			return "", fmt.Errorf("%s: %w", info.Path, err)
		}
	}
	return d.String(), nil
}
