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
func Holds(path string) bool { return workTree(path) != "" }

func workTree(path string) string {
	for _, dir := range fspath.Ancestors(filepath.Dir(path)) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// At returns, by path, the versions of some files in the commit that was checked out at a time.
func At(ctx context.Context, paths []string, when time.Time) map[string]string {
	return readAll(ctx, paths, func(tree string) string {
		commit, ok := git(ctx, tree, "", "rev-parse", "--verify", fmt.Sprintf("HEAD@{%s}", when.UTC().Format("2006-01-02 15:04:05 -0700")))
		if !ok { // the clone is younger
			commit, _ = git(ctx, tree, "", "rev-list", "-1", fmt.Sprintf("--min-age=%d", when.Unix()), "HEAD")
		}
		return strings.TrimSpace(commit)
	})
}

// Head returns, by path, the versions of some files in the commit that is checked out.
func Head(ctx context.Context, paths []string) map[string]string {
	return readAll(ctx, paths, func(string) string { return "HEAD" })
}

// readAll asks for many files in one run of git, since in a fresh clone every file is in doubt.
func readAll(ctx context.Context, paths []string, commitOf func(tree string) string) map[string]string {
	const filesPerRun = 200 // so that their texts stay within maxSize
	byTree, contents := map[string][]string{}, map[string]string{}
	for _, path := range paths {
		if tree := workTree(path); tree != "" && !strings.ContainsAny(path, "\r\n") {
			byTree[tree] = append(byTree[tree], path)
		}
	}
	for tree, paths := range byTree {
		commit := commitOf(tree)
		if commit == "" {
			continue
		}
		for batch := range slices.Chunk(paths, filesPerRun) {
			var names strings.Builder
			for _, path := range batch {
				relative, _ := fspath.Below(tree, path)
				fmt.Fprintf(&names, "%s:%s\n", commit, filepath.ToSlash(relative))
			}
			output, _ := git(ctx, tree, names.String(), "cat-file", "--batch=%(objectsize)")
			for _, path := range batch {
				var header string // the size, or else "NAME missing"
				header, output, _ = strings.Cut(output, "\n")
				if size, err := strconv.Atoi(header); err == nil && size >= 0 && size < len(output) {
					contents[path], output = strings.Clone(output[:size]), output[size+1:]
				}
			}
		}
	}
	return contents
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
			commits, _ := git(ctx, filepath.Dir(path), "", "rev-list", "--all", "--reflog", "-n", strconv.Itoa(maxCommits), "--", filepath.Base(path))
			more(strings.Fields(commits)...)
		}
	}
}

func version(ctx context.Context, path, commit string) (string, bool) {
	return git(ctx, filepath.Dir(path), "", "cat-file", "blob", commit+":./"+filepath.Base(path))
}

// git runs a command in a folder. A warning counts as failure.
func git(ctx context.Context, dir, input string, args ...string) (string, bool) {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "--literal-pathspecs"}, args...)...)
	command.Dir, command.Stdin = dir, strings.NewReader(input)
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
