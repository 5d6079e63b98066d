package workspace

import (
	"archive/zip"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/profile"
)

// A member is a file that a zip archive stores without compression, so that it can be mapped in place.
type member struct {
	name         string
	offset, size uint64
}

// splitArchives moves the places in a zip archive, such as an Android package, to the libraries in it.
// Those become modules named "app.apk!/lib/x86_64/libwork.so", which are then found by name like any other.
func (l *loader) splitArchives(p *profile.Profile, profilePath string) {
	for _, archive := range slices.Clone(p.Modules) {
		if !slices.Contains([]string{".apk", ".jar", ".zip"}, strings.ToLower(path.Ext(archive.Path))) {
			continue
		}
		members := membersOf(archive.Path, filepath.Join(filepath.Dir(profilePath), path.Base(archive.Path)), filepath.Join(l.Root, path.Base(archive.Path)))
		for i := range p.Places {
			place := &p.Places[i]
			if place.Kind != profile.FileOffset || place.Module != archive.Module {
				continue
			}
			k := slices.IndexFunc(members, func(m member) bool { return place.Offset-m.offset < m.size })
			if k < 0 {
				continue
			}
			m := members[k]
			place.Module, place.Offset = profile.Module{Path: archive.Path + "!/" + m.name}, place.Offset-m.offset
			if !slices.ContainsFunc(p.Modules, func(known profile.ModuleInfo) bool { return known.Module == place.Module }) {
				p.Modules = append(p.Modules, profile.ModuleInfo{Module: place.Module, Mappings: m.mappings(archive.Mappings)})
			}
		}
	}
}

// mappings returns those of an archive's mappings that start in the member.
func (m member) mappings(ofArchive []profile.Mapping) (own []profile.Mapping) {
	for _, mapping := range ofArchive {
		if mapping.Offset -= m.offset; mapping.Offset < m.size {
			own = append(own, mapping)
		}
	}
	return own
}

// membersOf returns the libraries in the first of some paths that is a zip archive.
func membersOf(paths ...string) []member {
	for _, path := range paths {
		if members, err := readMembers(path); err == nil {
			return members
		}
	}
	return nil
}

func readMembers(path string) (members []member, err error) {
	file, err := regular.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, err
	}
	for _, f := range archive.File {
		if f.Method != zip.Store || !strings.Contains(f.Name, ".so") {
			continue
		}
		if offset, err := f.DataOffset(); err == nil {
			members = append(members, member{f.Name, uint64(offset), f.UncompressedSize64})
		}
	}
	return members, nil
}
