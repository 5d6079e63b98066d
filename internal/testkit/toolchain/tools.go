// Package toolchain finds and runs the compilers, LLVM tools and profilers that
// tests and benchmarks need, and sets up their files. It is no part of the
// hotlens binary, and knows hotlens only as a program to build.
package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// LLVM is the release whose tools are the reference.
const LLVM = 22

// Find returns the path of a tool. One of the reference LLVM release wins over
// a namesake on PATH. A name with a folder in it is taken as it is.
func Find(name string) (string, error) {
	if filepath.Base(name) != name {
		return name, nil
	}
	if path, err := exec.LookPath(OfLLVM(LLVM, name)); err == nil {
		return path, nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is not installed; docs/development.md lists the tools", name)
	}
	return path, nil
}

// OfLLVM returns where a tool of an LLVM release should be: in the folder that
// LLVM22_BIN or its like names, else where Debian puts it.
func OfLLVM(release int, name string) string {
	dir := os.Getenv(fmt.Sprintf("LLVM%d_BIN", release))
	if dir == "" {
		dir = fmt.Sprintf("/usr/lib/llvm-%d/bin", release)
	}
	return filepath.Join(dir, name)
}

// Command prepares a tool to run in dir. If the tool is missing, starting it says so.
func Command(ctx context.Context, dir, tool string, args ...string) *exec.Cmd {
	path, err := Find(tool)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Err = err
	cmd.Dir = dir
	// Reference tools must answer from the files at hand, in one language.
	cmd.Env = append(cmd.Environ(), "DEBUGINFOD_URLS=", "LC_ALL=C")
	return cmd
}

// Output runs cmd and returns its standard output. An error holds its standard error.
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, &stderr)
	}
	return out, nil
}

// Run runs a tool in dir and returns its standard output. It ends the test if
// the tool is missing or fails.
func Run(t testing.TB, dir, tool string, args ...string) string {
	t.Helper()
	out, err := Output(Command(t.Context(), dir, tool, args...))
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}
