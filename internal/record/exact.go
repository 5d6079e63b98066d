//go:build linux && (amd64 || arm64)

package record

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
)

// runExact runs a command under callgrind, which counts each of its instructions.
func runExact(o Options) (*Recording, error) {
	program, err := exec.LookPath(o.Command[0])
	if err != nil {
		return nil, startError(o.Command[0], err)
	}
	valgrind, err := exec.LookPath("valgrind")
	if err != nil {
		return nil, problem.Problem{
			Code: "valgrind-missing", Message: "--exact needs valgrind, which is not on the PATH",
			Cure: "Install the package valgrind, as with `apt install valgrind` or `dnf install valgrind`.",
		}
	}
	dir, err := os.MkdirTemp("", "hotlens-exact")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	original, _ := filepath.Abs(program) // without a working folder, the program would not have been found
	original = fspath.Real(original)
	standIn, err := standInFor(original, valgrind, dir)
	if err != nil {
		return nil, err
	} else if standIn != "" {
		program = standIn
		defer os.Remove(standIn)
	}

	t, err := newTarget(Options{Command: slices.Concat([]string{valgrind}, callgrindFlags(dir), []string{program}, o.Command[1:])})
	if err != nil {
		return nil, err
	}
	defer t.close()
	// callgrind aborts when Go's runtime preempts a goroutine with a signal. Any child may be a Go program.
	t.command.Env = append(os.Environ(), "GODEBUG="+strings.TrimSuffix("asyncpreemptoff=1,"+os.Getenv("GODEBUG"), ","))
	if err := t.start(nil); err != nil {
		return nil, err
	}
	for t.reap(); !t.isOver(); t.reap() {
		wait(nil, maxWait)
	}

	counts, warnings := gatherCounts(dir), valgrindProblems(dir)
	if len(counts) == 0 {
		return nil, append(warnings, problem.Problem{
			Code: codeValgrind, Message: "valgrind wrote no counts", Cure: "Let the program exit, or end it with Ctrl-C and not with SIGKILL.",
		})[0]
	}
	if standIn != "" {
		counts = bytes.ReplaceAll(counts, []byte(standIn), []byte(original))
	}
	r := &Recording{Counts: append(buildIDs(counts, t.started), counts...), Elapsed: t.elapsed, Warnings: warnings}
	r.Status, r.Signal = t.outcome()
	return r, nil
}

func callgrindFlags(dir string) []string {
	dir = strings.ReplaceAll(dir, "%", "%%")
	return []string{
		"--command-line-only=yes", "--tool=callgrind", "--quiet", "--vgdb=no",
		"--dump-instr=yes", "--collect-jumps=yes", "--skip-plt=no", "--trace-children=yes",
		"--dump-before=fork", "--dump-before=__libc_fork", // or a child would report its parent's counts again
		"--callgrind-out-file=" + dir + "/counts.%p", "--log-file=" + dir + "/log.%p",
	}
}

// gatherCounts joins the files of all processes. One that is still running, or was killed, has left none that is whole.
func gatherCounts(dir string) (counts []byte) {
	for _, content := range filesStarting(dir, "counts.") {
		if bytes.Contains(content, []byte("\ntotals:")) && bytes.HasSuffix(content, []byte("\n")) {
			counts = append(counts, content...)
		}
	}
	return counts
}

func filesStarting(dir, prefix string) (contents [][]byte) {
	entries, _ := os.ReadDir(dir) // what cannot be read counts as not written
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			contents = append(contents, content)
		}
	}
	return contents
}

var objectLine = regexp.MustCompile(`^c?ob=\(\d+\) (/.*)\n`)

// buildIDs returns a header of comments that tell which builds ran, as callgrind does not.
func buildIDs(counts []byte, started time.Time) []byte {
	header, seen := []byte("# callgrind format\n"), map[string]bool{}
	for line := range bytes.Lines(counts) {
		if line[0] != 'o' && line[0] != 'c' {
			continue
		}
		if match := objectLine.FindSubmatch(line); match != nil && !seen[string(match[1])] {
			path := string(match[1])
			seen[path] = true
			if id, _ := indexer.BuildID(path); id != "" && !regular.StampOf(path).Time().After(started) {
				header = fmt.Appendf(header, "# build-id: %s %s\n", id, path)
			}
		}
	}
	return header
}

const codeValgrind = "valgrind-failed"

var valgrindFailure = regexp.MustCompile(`(?m)^(?:==\d+== )?(?:[Vv]al|Call)grind: +(\S.*)$`)

// valgrindProblems says why valgrind gave up on any of the processes.
func valgrindProblems(dir string) (problems problem.List) {
	for _, log := range filesStarting(dir, "log.") {
		p := problem.Problem{Code: codeValgrind}
		switch failure := valgrindFailure.FindSubmatch(log); {
		case bytes.Contains(log, []byte("unhandled instruction")):
			p.Message = "valgrind stopped at an instruction that it does not know, so the counts end there"
			p.Cure = "Build without AVX-512 and other recent extensions, such as with -march=x86-64-v3 in place of -march=native."
		case bytes.Contains(log, []byte("debuginfo reader")):
			p.Message = "valgrind gave up on the debug info of a library or a child process"
			p.Cure = "Install valgrind 3.20 or later, or build with -gdwarf-4."
		case failure != nil:
			p.Message, p.Cure = fmt.Sprintf("valgrind failed: %s", failure[1]), "Try a later valgrind, or record without --exact."
		default:
			continue
		}
		problems.Add(p)
	}
	return problems
}
