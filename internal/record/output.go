package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/profile"
)

// PreviousSuffix is added to the name of the profile that a new one replaces, as perf does.
const PreviousSuffix = ".old"

// CheckOutput returns the error that Save would give for a path, before a long recording is made in vain.
func CheckOutput(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return outputError(path, errors.New("it is a folder"))
	} else if isStream(path) {
		return nil
	}
	file, err := createBeside(fspath.Real(path))
	if err != nil {
		return outputError(path, err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// Saved says what became of a profile.
type Saved struct {
	IsFile      bool   // it can be read again
	HasPrevious bool   // there is an earlier run to compare it with
	SetAside    string // where the recording of the other kind is now, if the file had one
}

// Save writes a profile so that a reader never sees a part of it. It keeps the last run of the same kind as the
// previous one. Time and exact counts are shown together, so neither pushes the other out.
func Save(path string, r *Recording) (Saved, error) {
	asPprof := strings.EqualFold(filepath.Ext(path), ".pprof")
	if isStream(path) {
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err == nil {
			err = errors.Join(r.write(stream, asPprof), stream.Close())
		}
		return Saved{}, outputError(path, err)
	}
	path = fspath.Real(path)
	file, err := createBeside(path)
	if err != nil {
		return Saved{}, outputError(path, err)
	}
	defer os.Remove(file.Name())
	if err := errors.Join(r.write(file, asPprof), file.Close()); err != nil {
		return Saved{}, outputError(path, err)
	}
	// These files may not be there, and the new run matters more than they do.
	saved, last := Saved{IsFile: true}, path
	if other := kindAt(path); other != r.kind() {
		last = r.kind().asideName(path)
		if other != "" && !isEmptyProfile(path) && os.Rename(path, other.asideName(path)) == nil {
			saved.SetAside = other.asideName(path)
		}
	}
	if !isEmptyProfile(last) {
		_ = os.Rename(last, path+PreviousSuffix)
	}
	saved.HasPrevious = kindAt(path+PreviousSuffix) == r.kind()
	return saved, outputError(path, os.Rename(file.Name(), path))
}

func (r *Recording) write(w io.Writer, asPprof bool) error {
	switch {
	case r.Profile != nil:
		return r.Profile.Write(w)
	case asPprof:
		return writeCountsAsPprof(w, r.Counts)
	}
	_, err := w.Write(r.Counts)
	return err
}

// A kind is what a recording measures.
type kind string

const (
	sampledTime kind = "time"
	exactCounts kind = "exact"
)

func (r *Recording) kind() kind {
	if r.Profile == nil {
		return exactCounts
	}
	return sampledTime
}

// kindAt returns the kind of the recording at path, or "" if no file can be read there.
func kindAt(path string) kind {
	head, err := regular.ReadHead(path, make([]byte, profile.HeadSize))
	if err != nil {
		return ""
	}
	if format, _ := profile.Detect(head); format == profile.Callgrind {
		return exactCounts
	}
	return sampledTime
}

// asideName returns where a recording of this kind is kept while one of the other kind has its path, as in hotlens.time.pprof.
func (k kind) asideName(path string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "." + string(k) + extension
}

// isStream reports whether a path is a device or a pipe, which must not be renamed.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// isEmptyProfile spots a run that failed at once, which should not push out the last good one.
func isEmptyProfile(path string) bool {
	const maxEmptySize = 1 << 10 // it holds only the names of its metrics
	data, err := regular.ReadFile(path, maxEmptySize)
	if err != nil {
		return false
	}
	p, err := pprof.ParseData(data)
	return len(data) == 0 || err == nil && len(p.Sample) == 0
}

func createBeside(path string) (*os.File, error) {
	name := fmt.Sprintf(".%s.%d.tmp", filepath.Base(path), os.Getpid())
	return os.OpenFile(filepath.Join(filepath.Dir(path), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func outputError(path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err // its path is that of the temporary file
	}
	return problem.Problem{Code: "cannot-write", Path: path, Message: fmt.Sprintf("cannot write %s: %v", path, err), Cure: "Name another file with -o."}
}
