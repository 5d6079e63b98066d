package repository

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// A Tree is the folder of a work tree, or "" for none.
type Tree string

// TreeOf returns the work tree that a folder is in.
func TreeOf(dir string) Tree { return Tree(workTree(filepath.Join(dir, "file"))) }

// IsLinkedWithinAnother reports whether the tree is a submodule, or a second work tree that lies inside another.
func (t Tree) IsLinkedWithinAnother() bool {
	info, err := os.Stat(filepath.Join(string(t), ".git"))
	return err == nil && !info.IsDir() && workTree(string(t)) != ""
}

// Commit returns the commit that a revision names, or "" if the clone does not have it.
func (t Tree) Commit(ctx context.Context, revision string) string {
	if t == "" || strings.HasPrefix(revision, "-") {
		return ""
	}
	commit, _ := git(ctx, string(t), "", "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	return strings.TrimSpace(commit)
}

// Read returns, by path, the versions in a commit of those of the files that are in the tree.
func (t Tree) Read(ctx context.Context, paths []string, commit string) map[string]string {
	return readAll(ctx, paths, func(tree string) string {
		if tree != string(t) {
			return ""
		}
		return commit
	})
}
