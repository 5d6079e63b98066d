//go:build tools

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// twins has calls at offsets 0 and 5 of main, to two functions with the same code.
const twins = `	.globl main, left, right
	.type main, @function
	.type left, @function
	.type right, @function
main:	call left
	call right
	ret
	.size main, .-main
left:	ret
	.size left, .-left
right:	ret
	.size right, .-right
	.section .note.GNU-stack, "", @progbits
`

const leftLine = 9

// buildTwins returns a new folder with twins.s, its binary app, and app.fdata.
func buildTwins(t *testing.T, fdata string, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "twins.s"), twins)
	toolchain.Run(t, dir, "gcc", append([]string{"-g", "-Wl,--build-id", "twins.s", "-o", "app"}, flags...)...)
	toolchain.WriteFile(t, filepath.Join(dir, "app.fdata"), fdata)
	return dir
}

func TestCodeThatBoltFoldedIsSharedWithoutTheOutput(t *testing.T) {
	t.Parallel()
	dir := buildTwins(t, "boltedcollection\n1 main 0 1 left 0 0 3\n1 main 5 1 left 0 0 3\n")
	for _, line := range reportIn(t, dir).Lines {
		if line.Line == leftLine && line.Count == 6 && line.Shared {
			return
		}
	}
	t.Error("left has the calls of right too, and is not shown as shared")
}

func TestStrippedBinaryAsksForItsDebugFile(t *testing.T) {
	t.Parallel()
	dir := buildTwins(t, "no_lbr\n1 left 0 3\n", "-s")
	for _, args := range [][]string{{"report"}, {"report", "--binary", "app"}} {
		out, _ := toolchain.Command(t.Context(), dir, workshop.Hotlens(t), append(args, "--no-cache")...).CombinedOutput()
		if !strings.Contains(string(out), "app is stripped") || !strings.Contains(string(out), "debug file") {
			t.Errorf("%v:\n%s", args, out)
		}
	}
}

func TestStrippingDoesNotVouchForAnEditedSource(t *testing.T) {
	t.Parallel()
	dir := buildTwins(t, "no_lbr\n1 left 0 3\n")
	toolchain.Run(t, dir, "objcopy", "--only-keep-debug", "app", "app.debug")
	toolchain.Run(t, dir, "objcopy", "--strip-debug", "app")
	toolchain.WriteFile(t, filepath.Join(dir, "twins.s"), strings.Replace(twins, "left:	ret", "left:	jmp right", 1))
	for i, name := range []string{"app.debug", "twins.s", "app"} {
		when := time.Now().Add(time.Duration(i-3) * time.Minute)
		if err := os.Chtimes(filepath.Join(dir, name), when, when); err != nil {
			t.Fatal(err)
		}
	}
	if lines := reportIn(t, dir).Lines; len(lines) != 1 || !lines[0].Stale {
		t.Errorf("lines %+v, want one that is stale", lines)
	}
}

func TestRelativeSourceIsFoundFromOutsideItsProject(t *testing.T) {
	t.Parallel()
	dir := buildTwins(t, "no_lbr\n1 left 0 3\n")
	toolchain.Run(t, dir, "gcc", "-g", "-fdebug-prefix-map="+dir+"=.", "twins.s", "-o", "app")
	lines := reportIn(t, t.TempDir(), filepath.Join(dir, "app.fdata")).Lines
	if len(lines) != 1 || lines[0].Path != filepath.Join(dir, "twins.s") {
		t.Errorf("lines %+v, want one in %s", lines, dir)
	}
}

func TestProfilesBesideTheirOwnBuildsAreNotSummed(t *testing.T) {
	t.Parallel()
	one, other := buildTwins(t, "no_lbr\n1 left 0 3\n"), buildTwins(t, "no_lbr\n1 left 0 4\n", "-no-pie")
	if lines := reportIn(t, one, "app.fdata", filepath.Join(other, "app.fdata")).Lines; len(lines) != 1 || lines[0].Count != 3 {
		t.Errorf("lines %+v, want the first profile's alone", lines)
	}
}
