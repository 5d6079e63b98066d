package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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
	IsFile      bool // it can be read again
	HasPrevious bool // there is an earlier run to compare it with
}

// Save writes a profile so that a reader never sees a part of it. It keeps the file that it replaces as the previous run.
func Save(path string, r *Recording) (Saved, error) {
	if isStream(path) {
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err == nil {
			err = errors.Join(r.write(stream), stream.Close())
		}
		return Saved{}, outputError(path, err)
	}
	path = fspath.Real(path)
	file, err := createBeside(path)
	if err != nil {
		return Saved{}, outputError(path, err)
	}
	defer os.Remove(file.Name())
	if err := errors.Join(r.write(file), file.Close()); err != nil {
		return Saved{}, outputError(path, err)
	}
	if !isEmptyProfile(path) {
		_ = os.Rename(path, path+PreviousSuffix) // there may be none, and the new run matters more
	}
	return Saved{IsFile: true, HasPrevious: r.isComparableWith(path + PreviousSuffix)}, outputError(path, os.Rename(file.Name(), path))
}

func (r *Recording) write(w io.Writer) error {
	if r.Profile != nil {
		return r.Profile.Write(w)
	}
	_, err := w.Write(r.Counts)
	return err
}

// isComparableWith reports whether there is a file at path, and it has exact counts just if the recording does.
func (r *Recording) isComparableWith(path string) bool {
	file, err := regular.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, profile.HeadSize)) // a later load will say what is wrong with it
	format, _ := profile.Detect(head)
	return (format == profile.Callgrind) == (r.Profile == nil)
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
