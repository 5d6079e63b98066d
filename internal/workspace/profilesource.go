package workspace

import (
	"bytes"
	"context"
	"io"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace/remote"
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
func splitURLs(settings []string, fetched *remote.Profiles) (patterns []string, urls []profileSource) {
	for _, s := range settings {
		if remote.IsURL(s) {
			urls = append(urls, profileURL{s, fetched})
		} else {
			patterns = append(patterns, s)
		}
	}
	return patterns, urls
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
	address string
	fetched *remote.Profiles
}

func (u profileURL) name() string { return remote.Redact(u.address) }
func (profileURL) isFile() bool   { return false }

func (u profileURL) read(ctx context.Context, _ *regular.Stamps, use func(*io.SectionReader, time.Time) error) error {
	data, asked, err := u.fetched.Get(ctx, u.address)
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), asked)
}
