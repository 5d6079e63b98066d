// Package repository reads earlier versions of a file from its git repository.
//
// It runs the user's git, if there is one, and only those plumbing commands that
// start no program from the repository's configuration and use no network.
// Any failure just means that there are no versions.
package repository

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/fspath"
)

const (
	maxCommits = 40       // searched for each file
	maxSize    = 64 << 20 // of a version
)

// Holds reports whether a path is in a work tree.
func Holds(path string) bool {
	return slices.ContainsFunc(fspath.Ancestors(filepath.Dir(path)), func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		return err == nil
	})
}

// At returns the version of a file in the commit that was checked out at a time.
func At(ctx context.Context, path string, when time.Time) (content string, ok bool) {
	commit, ok := git(ctx, path, "rev-parse", "--verify", fmt.Sprintf("HEAD@{%d}", when.Unix()))
	if !ok { // the clone is younger
		commit, _ = git(ctx, path, "rev-list", "-1", fmt.Sprintf("--min-age=%d", when.Unix()), "HEAD")
	}
	commit = strings.TrimSpace(commit)
	if commit == "" {
		return "", false
	}
	return version(ctx, path, commit)
}

// Versions yields a file's recent versions, on every branch, the likeliest first.
func Versions(ctx context.Context, path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := func(commits ...string) bool {
			for _, commit := range commits {
				if content, ok := version(ctx, path, commit); ok && !yield(content) {
					return false
				}
			}
			return true
		}
		const staged = ""
		if more(staged, "HEAD") {
			commits, _ := git(ctx, path, "rev-list", "--all", "--reflog", "-n", strconv.Itoa(maxCommits), "--", filepath.Base(path))
			more(strings.Fields(commits)...)
		}
	}
}

func version(ctx context.Context, path, commit string) (string, bool) {
	return git(ctx, path, "cat-file", "blob", commit+":./"+filepath.Base(path))
}

// git runs a command in a file's folder. A warning counts as failure.
func git(ctx context.Context, path string, args ...string) (string, bool) {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "--literal-pathspecs"}, args...)...)
	command.Dir = filepath.Dir(path)
	// A partial clone would otherwise fetch what it lacks.
	command.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0")
	command.WaitDelay = time.Second
	var output, warnings limitedBuffer
	command.Stdout, command.Stderr = &output, &warnings
	if err := command.Run(); err != nil || warnings.data.Len() > 0 {
		return "", false
	}
	return output.data.String(), true
}

type limitedBuffer struct{ data bytes.Buffer }

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > maxSize {
		return 0, bytes.ErrTooLarge
	}
	return b.data.Write(p)
}
