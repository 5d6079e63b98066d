//go:build tools

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// A recordLab is a folder with the programs of testdata/record, in which an ordinary user can work.
type recordLab struct{ dir string }

// A sampler is the words that run a command with only one way to sample.
type sampler struct {
	name   string
	prefix []string
	event  string // what perf calls the time that it sees
}

func newRecordLab(t testing.TB) recordLab {
	t.Helper()
	lab := recordLab{t.TempDir()}
	must(t, os.Chmod(filepath.Dir(lab.dir), 0o755))
	must(t, os.Chmod(lab.dir, 0o777))
	must(t, os.CopyFS(lab.dir, os.DirFS("testdata/record")))
	must(t, os.WriteFile(lab.path("hotlens"), toolchain.ReadFile(t, workshop.Hotlens(t)), 0o755))
	toolchain.Run(t, lab.dir, "gcc", "restrict.c", "-o", "restrict")
	return lab
}

func (lab recordLab) path(name string) string { return filepath.Join(lab.dir, name) }

func perfSampler(t testing.TB) sampler {
	if level := strings.TrimSpace(string(toolchain.ReadFile(t, "/proc/sys/kernel/perf_event_paranoid"))); level > "2" {
		return sampler{name: "perf", event: "cpu-clock"} // only root may use it here
	}
	return sampler{"perf", []string{"./restrict", "ptrace"}, "cpu-clock:u"}
}

func ptraceSampler() sampler { return sampler{"ptrace", []string{"./restrict", "perf"}, "cpu-clock"} }

// command prepares a command with an empty PATH, so with no perf, and with no terminal.
func (lab recordLab) command(t *testing.T, s sampler, args ...string) *exec.Cmd {
	args = slices.Concat(s.prefix, args)
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = lab.dir, []string{"PATH=/none"}, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// A recordRun is a run of hotlens record.
type recordRun struct {
	*exec.Cmd
	lab    recordLab
	file   string
	stdout *bufio.Reader
	stderr bytes.Buffer
}

// start starts hotlens record, with a file named after the test.
func (lab recordLab) start(t *testing.T, s sampler, stdin string, args ...string) *recordRun {
	t.Helper()
	r := &recordRun{lab: lab, file: strings.ReplaceAll(t.Name(), "/", "-") + ".pprof"}
	r.Cmd = lab.command(t, s, append([]string{"./hotlens", "record", "--no-cache", "-o", r.file}, args...)...)
	r.Stdin, r.Stderr = strings.NewReader(stdin), &r.stderr
	stdout, err := r.StdoutPipe()
	must(t, err)
	r.stdout = bufio.NewReader(stdout)
	must(t, r.Start())
	return r
}

// finish waits for an exit status, and returns the rest of standard output.
func (r *recordRun) finish(t *testing.T, status int) string {
	t.Helper()
	out, _ := io.ReadAll(r.stdout)
	if err := r.Wait(); r.ProcessState.ExitCode() != status {
		t.Fatalf("want the status %d, got %v:\n%s", status, err, &r.stderr)
	}
	return string(out)
}

func (lab recordLab) record(t *testing.T, s sampler, status int, args ...string) *recordRun {
	t.Helper()
	r := lab.start(t, s, "", args...)
	r.finish(t, status)
	return r
}

func (r *recordRun) says(t *testing.T, text string) {
	t.Helper()
	if !strings.Contains(r.stderr.String(), text) {
		t.Errorf("want %q in:\n%s", text, &r.stderr)
	}
}

func (r *recordRun) profile(t *testing.T) *profile.Profile {
	t.Helper()
	p, err := profile.ParseData(toolchain.ReadFile(t, r.lab.path(r.file)))
	must(t, err)
	return p
}

// readPID reads the line with which "habits serve" says that it is at work.
func readPID(t *testing.T, stdout *bufio.Reader) int {
	t.Helper()
	line, err := stdout.ReadString('\n')
	must(t, err)
	return int(number(t, strings.TrimSpace(line), 10))
}

// A lineCosts is the part of a report that tells of the user's lines.
type lineCosts struct {
	Metric string
	Total  float64
	Stacks struct{ Complete, Incomplete float64 }
	Lines  []struct {
		Path string
		Line int
		Own  float64
	}
}

func (lab recordLab) report(t *testing.T, args ...string) (report lineCosts) {
	t.Helper()
	out := toolchain.Run(t, lab.dir, lab.path("hotlens"), append([]string{"report", "--json", "--no-cache"}, args...)...)
	must(t, json.Unmarshal([]byte(out), &report))
	return report
}

// own returns the own cost of the line that has a tag in its comment.
func (report lineCosts) own(t *testing.T, source, tag string) float64 {
	t.Helper()
	before, _, _ := strings.Cut(string(toolchain.ReadFile(t, "testdata/record/"+source)), "// @"+tag)
	for _, l := range report.Lines {
		if filepath.Base(l.Path) == source && l.Line == strings.Count(before, "\n")+1 {
			return l.Own
		}
	}
	return 0
}

// checkSpins wants most of a profile on a line that spins, and all of it to weigh about the seconds that the line asks for.
func (r *recordRun) checkSpins(t *testing.T, source, tag string, seconds float64) {
	t.Helper()
	report := r.lab.report(t, r.file)
	own := report.own(t, source, tag)
	if own < 0.6*report.Total || report.Stacks.Complete < 0.8*report.Total {
		t.Errorf("of %g, the line has %g and complete stacks %g:\n%s", report.Total, own, report.Stacks.Complete, &r.stderr)
	}
	if got := own / 1e9; report.Metric == "cpu" && seconds > 0 && (got < 0.6*seconds || got > 1.3*seconds) {
		t.Errorf("the line spins for %g s, but has %g s", seconds, got)
	}
}

// labelValues returns the values of one label among the samples that have some value of another.
func labelValues(p *profile.Profile, key, where, is string) map[string]bool {
	values := map[string]bool{}
	for _, s := range p.Sample {
		if s.HasLabel(where, is) {
			values[s.Label[key][0]] = true
		}
	}
	return values
}

func TestRecord(t *testing.T) {
	t.Parallel()
	lab := newRecordLab(t)
	toolchain.Run(t, lab.dir, "gcc", "-O2", "-g", "-pthread", "habits.c", "-o", "habits")
	toolchain.Run(t, lab.dir, "gcc", "-O2", "-g", "-shared", "-fPIC", "plugin.c", "-o", "plugin.so")
	for _, s := range []sampler{perfSampler(t), ptraceSampler()} {
		for name, test := range map[string]func(*testing.T, sampler){
			"threads": lab.testThreads, "children": lab.testChildren, "script": lab.testScript, "calls": lab.testCalls,
			"endings": lab.testEndings, "interrupt": lab.testInterrupt, "killed": lab.testHotlensKilled, "pid": lab.testPID,
		} {
			t.Run(s.name+"/"+name, func(t *testing.T) { test(t, s) })
		}
	}
	t.Run("wall", lab.testWall)
	t.Run("lost", lab.testLost)
	t.Run("loop", lab.testLoop)
	t.Run("refused", func(t *testing.T) {
		r := lab.start(t, sampler{prefix: []string{"./restrict", "perf,ptrace"}}, "", "/bin/echo", "ran")
		if out := r.finish(t, 1); out != "" {
			t.Errorf("the command ran: %q", out)
		}
		r.says(t, "and so is ptrace")
	})
}

func (lab recordLab) testThreads(t *testing.T, s sampler) {
	r := lab.record(t, s, 0, "./habits", "threads")
	r.checkSpins(t, "habits.c", "worker", 0.4)
	if busy := labelValues(r.profile(t), "tid", "thread", "busy"); len(busy) != 4 {
		t.Errorf("want 4 busy threads, got %v", busy)
	}
	if fellBack := strings.Contains(r.stderr.String(), "sampling with ptrace"); fellBack != (s.name == "ptrace") {
		t.Errorf("with %s, it says:\n%s", s.name, &r.stderr)
	}
	r.says(t, "habits.c:") // the costliest lines
}

func (lab recordLab) testChildren(t *testing.T, s sampler) {
	r := lab.record(t, s, 0, "./habits", "children")
	r.checkSpins(t, "habits.c", "child", 0.4)
	if pids := labelValues(r.profile(t), "pid", "process", "habits"); len(pids) < 20 {
		t.Errorf("want 20 children, got %v", pids)
	}
}

// The script runs a copy of the program, which loads a library, and deletes the copy before the recording ends.
func (lab recordLab) testScript(t *testing.T, s sampler) {
	script := "#!/bin/sh\nread word; echo \"$word $1\"; echo note >&2\n/bin/cp habits $$; ./$$ plugin; /bin/rm $$; exit 3\n"
	must(t, os.WriteFile(lab.path(s.name+".sh"), []byte(script), 0o755))
	r := lab.start(t, s, "hello\n", "./"+s.name+".sh", "--rate")
	if out := r.finish(t, 3); out != "hello --rate\n" {
		t.Errorf("got the output %q", out)
	}
	r.says(t, "note\n")
	r.checkSpins(t, "plugin.c", "plugin", 0.1)
	if !slices.ContainsFunc(r.profile(t).Function, func(f *profile.Function) bool { return f.Name == "main" && f.Filename == lab.path("habits.c") }) {
		t.Error("the deleted program has no lines")
	}
}

func (lab recordLab) testCalls(t *testing.T, s sampler) {
	lab.record(t, s, 0, "--rate", "5000", "./habits", "calls")
	if s.name == "ptrace" {
		lab.record(t, s, 0, "--wall", "./habits", "calls")
	}
}

func (lab recordLab) testEndings(t *testing.T, s sampler) {
	lab.record(t, s, 127, "./none").says(t, "cannot run ./none")
	lab.record(t, s, 127, "habits").says(t, "write ./habits")
	lab.record(t, s, 126, "./habits.c").says(t, "permission denied")
	lab.record(t, s, 1, "-o", "none/a.pprof", "./habits", "crash").says(t, "cannot write none/a.pprof")

	r := lab.record(t, s, 128+int(syscall.SIGKILL), "./habits", "crash")
	r.checkSpins(t, "habits.c", "spin", 0.1)
	// Runs that end before the first sample do not push out the last good one.
	for range 2 {
		if p := lab.record(t, s, 1, "--rate", "1", "/bin/false").profile(t); len(p.Sample) > 0 {
			t.Errorf("got samples: %v", p)
		}
	}
	r.file += ".old"
	r.checkSpins(t, "habits.c", "spin", 0.1)
}

func (lab recordLab) testInterrupt(t *testing.T, s sampler) {
	r := lab.start(t, s, "", "./habits", "serve")
	pid := readPID(t, r.stdout)
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	awaitState(t, pid, "Tt")
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	must(t, r.Process.Signal(syscall.SIGINT))
	if out := r.finish(t, 5); out != "interrupts: 1\n" {
		t.Errorf("got the output %q", out)
	}
	if lab.report(t, r.file).Total == 0 {
		t.Error("the profile is empty")
	}
}

// awaitState waits until a process is in one of some states of proc(5).
func awaitState(t *testing.T, pid int, states string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		_, rest, _ := strings.Cut(string(toolchain.ReadFile(t, "/proc/"+strconv.Itoa(pid)+"/stat")), ") ")
		if strings.Contains(states, rest[:1]) {
			return
		}
	}
	t.Fatalf("process %d is in none of the states %s", pid, states)
}

func (lab recordLab) testHotlensKilled(t *testing.T, s sampler) {
	r := lab.start(t, s, "", "./habits", "serve")
	pid := readPID(t, r.stdout)
	must(t, r.Process.Signal(syscall.SIGSTOP)) // so that under ptrace the signal below leaves the program stopped
	awaitState(t, r.Process.Pid, "T")
	must(t, syscall.Kill(pid, syscall.SIGINT))
	must(t, r.Process.Kill())
	if out := r.finish(t, -1); out != "interrupts: 1\n" {
		t.Errorf("the program did not run on: %q", out)
	}
}

func (lab recordLab) testPID(t *testing.T, s sampler) {
	server := lab.command(t, s, "./habits", "serve")
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	pid := strconv.Itoa(readPID(t, bufio.NewReader(stdout)))

	r := lab.record(t, s, 0, "--pid", pid, "--seconds", "0.3")
	r.checkSpins(t, "habits.c", "serve", 0)
	p := r.profile(t)
	if report := lab.report(t, r.file); p.DurationNanos < 0.3e9 || report.Metric == "cpu" && report.Total > 1.1*float64(p.DurationNanos) {
		t.Errorf("one thread used %g ns in %d ns", report.Total, p.DurationNanos)
	}
	must(t, server.Process.Signal(syscall.SIGINT))
	if err := server.Wait(); server.ProcessState.ExitCode() != 5 {
		t.Errorf("the process did not run on: %v", err)
	}
	lab.record(t, s, 1, "--pid", pid).says(t, "there is no process "+pid)
}

func (lab recordLab) testWall(t *testing.T) {
	r := lab.start(t, ptraceSampler(), "", "--wall", "./habits", "waits")
	measured, report := strings.Fields(r.finish(t, 0)), lab.report(t, r.file)
	for i, tag := range []string{"sleep", "compute"} {
		want, err := strconv.ParseFloat(measured[i], 64)
		must(t, err)
		if got := report.own(t, "habits.c", tag) / 1e9; report.Metric != "wall" || math.Abs(got-want) > 0.1*want {
			t.Errorf("%s took %g s, but its line has %g s of %s", tag, want, got, report.Metric)
		}
	}
	if cpu := lab.report(t, "--metric", "cpu", r.file); cpu.own(t, "habits.c", "sleep") > 0.2*cpu.own(t, "habits.c", "compute") {
		t.Errorf("sleeping takes CPU time: %+v", cpu)
	}
	lab.record(t, perfSampler(t), 0, "/bin/sleep", "0.5").says(t, "record with --wall")
}

// The program stops hotlens for as long as it works, so the rings overflow.
func (lab recordLab) testLost(t *testing.T) {
	r := lab.record(t, perfSampler(t), 0, "--rate", "10000", "/bin/sh", "-c", "kill -STOP $PPID; ./habits children; kill -CONT $PPID")
	r.says(t, "samples were lost")
	if report := reportIn(t, lab.dir, r.file); report.UnattributedReasons["lost"] == 0 {
		t.Errorf("nothing is lost in the report: %v", report.UnattributedReasons)
	}
}

// testLoop is a user's round, with no file named: record, record again, and compare.
func (lab recordLab) testLoop(t *testing.T) {
	dir := t.TempDir()
	for _, habit := range []string{"spin", "children"} {
		toolchain.Run(t, dir, lab.path("hotlens"), "record", "--no-cache", lab.path("habits"), habit)
	}
	report := reportIn(t, dir, "--metric", "samples")
	// pprof is not asked to look for the C library's debug file.
	report.Lines = slices.DeleteFunc(report.Lines, func(l truth.ReportLine) bool { return filepath.Dir(l.Path) != lab.dir })
	checkAgainstPprof(t, report, filepath.Join(dir, "hotlens.pprof"), "minimum", func(recorded string) string { return recorded })
	var diff struct{ Profiles, BaseProfiles []string }
	must(t, json.Unmarshal([]byte(toolchain.Run(t, dir, lab.path("hotlens"), "diff", "--json", "--no-cache")), &diff))
	if newest := filepath.Join(dir, "hotlens.pprof"); !slices.Equal(diff.Profiles, []string{newest}) || !slices.Equal(diff.BaseProfiles, []string{newest + ".old"}) {
		t.Errorf("diff compares %+v", diff)
	}
}
