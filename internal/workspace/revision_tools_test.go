//go:build tools

package workspace

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/testkit/servertest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestProfileFromTenCommitsBack(t *testing.T) {
	f, p := newJobsFolder(t)
	git := func(args ...string) string {
		return strings.TrimSpace(toolchain.Run(t, f.Root, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...))
	}
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "Deploy")
	deployed, program := git("rev-parse", "HEAD"), filepath.Join(t.TempDir(), "jobs")
	toolchain.Run(t, f.Root, "go", "build", "-buildvcs=true", "-o", program)
	lines := strings.Split(string(toolchain.ReadFile(t, filepath.Join(f.Root, "main.go"))), "\n")
	lines[14] = strings.Replace(lines[14], "x", "(x)", 1)
	var today string
	for i := range 10 {
		today = strings.Repeat("// A comment.\n", i+1) + strings.Join(lines, "\n")
		f.write("main.go", []byte(today))
		git("commit", "-qam", "Edit")
	}
	load := func(profile, revision string) *heat.Heat {
		f.last, f.Settings.Profiles, f.Settings.Revision = nil, []string{profile}, revision
		if f.load().Heat == nil {
			t.Fatal(f.last.Failure)
		}
		return f.last.Heat.Follow(func(file *heat.File) *linemap.Text {
			if file.Path != filepath.Join(f.Root, "main.go") {
				return nil
			}
			return linemap.OfSource(file.Path, today)
		})
	}
	carried, allStale := map[int]int{25: -120, 26: 230, 31: 60}, map[int]int{15: -120, 16: -230, 21: -60}

	f.hasLines(load(servertest.Pyroscope(t, map[string]*pprof.Profile{deployed: p}), ""), carried)
	parca := servertest.Parca(t, p, false)
	f.hasLines(load(parca, "HEAD~10"), carried)
	f.hasLines(load(parca, "HEAD~3"), allStale)
	f.hasLines(load(parca, "0123456789abcdef"), allStale)
	f.warns(f.last, "revision-missing")
	load(servertest.Pyroscope(t, map[string]*pprof.Profile{"HEAD": p}), "")
	f.warns(f.last, "revision-unknown")

	mixed := servertest.Pyroscope(t, map[string]*pprof.Profile{deployed: p, git("rev-parse", "HEAD~3"): p})
	f.hasLines(load(mixed, ""), map[int]int{15: -240, 16: -460, 21: -120})
	f.warns(f.last, "revisions-mixed")
	f.hasLines(load(mixed, deployed[:8]), carried)

	info, err := indexer.Identify(program)
	if err != nil {
		t.Fatal(err)
	}
	p.Mapping[0].BuildID, f.Settings.Binaries = info.BuildID, []string{program}
	p.Mapping[0].File = "/srv/jobs"
	for _, l := range p.Location {
		l.Address = 0
	}
	var saved bytes.Buffer
	if err := p.Write(&saved); err != nil {
		t.Fatal(err)
	}
	f.write("cpu.pprof", saved.Bytes())
	f.hasLines(load("cpu.pprof", ""), carried)
}
