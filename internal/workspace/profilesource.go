package workspace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/remote"
	"github.com/hotlens/hotlens/profile"
)

// A profileSource is where a profile's bytes come from.
type profileSource interface {
	name() string
	// isFile reports whether name is a path, which can be watched and read again.
	isFile() bool
	// read calls use with the bytes and the time when they were written.
	read(ctx context.Context, stamps *regular.Stamps, use func(*io.SectionReader, time.Time) error) error
}

// splitURLs separates paths and globs from URLs.
func splitURLs(settings []string, revision string, fetched *remote.Profiles) (patterns []string, urls []profileSource) {
	for _, s := range settings {
		if remote.IsProfile(s) {
			urls = append(urls, &profileURL{address: s, revision: revision, fetched: fetched})
		} else {
			patterns = append(patterns, s)
		}
	}
	return patterns, urls
}

// ShortName names some profiles in a title. It leaves out the parameters of a URL, which may be a secret.
func ShortName(profiles ...string) string {
	name := filepath.Base(profiles[0])
	if remote.IsQuery(profiles[0]) {
		name = remote.ShortName(profiles[0])
	} else if address, _, _ := strings.Cut(profiles[0], "?"); remote.IsURL(address) {
		name = path.Base(address)
	}
	if len(profiles) > 1 {
		name += fmt.Sprintf(" +%d", len(profiles)-1)
	}
	return name
}

type localFile string

func localFiles(paths []string) (sources []profileSource) {
	for _, path := range paths {
		sources = append(sources, localFile(path))
	}
	return sources
}

func (f localFile) name() string { return string(f) }
func (localFile) isFile() bool   { return true }

func (f localFile) read(_ context.Context, stamps *regular.Stamps, use func(*io.SectionReader, time.Time) error) error {
	stamp := stamps.Note(f.name())
	file, err := regular.Open(f.name())
	if err != nil {
		return unreadableProfile(f.name(), err)
	}
	defer file.Close()
	return use(io.NewSectionReader(file, 0, stamp.Size), stamp.Time())
}

type profileURL struct {
	address  string
	revision string
	fetched  *remote.Profiles
	answer   remote.Answer // once it has been read
}

func (u *profileURL) name() string { return remote.Redact(u.address) }
func (*profileURL) isFile() bool   { return false }

func (u *profileURL) read(ctx context.Context, _ *regular.Stamps, use func(*io.SectionReader, time.Time) error) error {
	a, err := u.fetched.Get(ctx, u.address, u.revision)
	if err != nil {
		return err
	}
	u.answer = a
	return use(io.NewSectionReader(bytes.NewReader(a.Data), 0, int64(len(a.Data))), a.Time)
}

// describe adds to a profile what its server said besides, and returns the warnings.
func (u *profileURL) describe(p *profile.Profile) []problem.Problem {
	if len(p.Revisions) == 0 {
		p.Revisions = u.answer.Revisions
	}
	if remote.IsQuery(u.address) {
		p.Elapsed = 0 // a sum over many machines took no one length of time
	}
	return u.answer.Warnings
}
