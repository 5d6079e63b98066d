//go:build tools

package workspace

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/watch"
)

var (
	modelSteps = flag.Int("work-steps", 20, "how many steps TestEverydayWork takes with each compiler")
	modelSeed  = flag.Uint64("work-seed", 1, "the seed of TestEverydayWork")
)

// A workday is a project, an editor that has it open, and the truth about each profile in it.
type workday struct {
	*project
	request Request
	last    *Snapshot
	truths  map[string]weights // by the profile's name
	clean   bool               // the newest profile is of a full build of the sources as they are
}

// TestEverydayWork takes random steps that people take, and knows the right counts after each.
func TestEverydayWork(t *testing.T) {
	for _, compiler := range []string{"gcc", "clang", "go"} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			w := &workday{project: newProject(t, compiler, *modelSeed), truths: map[string]weights{}}
			w.request = Request{Root: w.root, CacheDir: t.TempDir(), live: true}
			log := []string{w.buildAndRecord()}
			var current, all uint64
			for step := range *modelSteps {
				if w.clean || w.random.IntN(4) > 0 { // The editor misses some steps.
					shown, truth := w.look()
					current, all = current+shown.total(), all+truth.total()
					if wrong := w.wrongCounts(shown, truth); wrong != "" {
						t.Errorf("step %d, %v: %s\nafter: %s", step, w.request.Settings.Profiles, wrong, strings.Join(log[max(0, len(log)-12):], "; "))
					}
				} else {
					log = append(log, "(unseen)")
				}
				w.clean = false
				log = append(log, w.step())
			}
			t.Logf("%d%% of the weight was shown as current", current*100/all)
		})
	}
}

func (w *workday) look() (shown, truth weights) {
	name := w.profile()
	if !w.clean {
		name = w.anyOf(slices.Sorted(maps.Keys(w.truths)))
	}
	w.request.Settings = config.Settings{Profiles: []string{name}}
	w.last = Load(w.Context(), w.request, w.last)
	if w.last.Failure != nil { // An editor would keep the counts of another profile, whose truth was checked then.
		return weights{}, w.truths[name]
	}
	return w.current(w.last, w.root), w.truths[name]
}

func (w *workday) wrongCounts(shown, truth weights) string {
	if w.clean && shown.total()*100 < truth.total()*99 {
		return fmt.Sprintf("only %d of %d is current after a clean build and a new profile: %v", shown.total(), truth.total(), w.last.Warnings)
	}
	header := map[string]bool{}
	if w.compiler != "go" {
		for _, line := range w.read("h.h") {
			header[w.statement(line)] = true
		}
	}
	for statement, weight := range shown {
		// One unit's share of a header's line may be stale and elsewhere, while the other's is current.
		if weight != truth[statement] && (!header[statement] || weight > truth[statement]) {
			return fmt.Sprintf("statement %s has %d as current, and earned %d; %v", statement, weight, truth[statement], w.last.Checked)
		}
	}
	return ""
}

func (w *workday) anyOf(names []string) string { return names[w.random.IntN(len(names))] }

func (w *workday) buildAndRecord() string {
	w.build(w.units()...)
	w.truths[w.profile()], w.clean = w.record(), true
	return "build and record"
}

func (w *workday) step() string {
	const copies = 3
	switch w.random.IntN(16) {
	case 0, 1:
		return w.buildAndRecord()
	case 2:
		w.build(w.units()...)
		return "build"
	case 3:
		unit := w.anyOf(w.units())
		w.build(unit)
		return "build only " + unit
	case 4:
		w.build()
		return "relink"
	case 5:
		w.truths[w.profile()] = w.record()
		return "record"
	case 6:
		name := fmt.Sprint("copy", w.random.IntN(copies))
		w.copyFile(w.path(w.profile()), w.path(name))
		w.truths[name] = w.truths[w.profile()]
		return "copy the profile to " + name
	case 7:
		w.copyFile(w.path("app"), w.path("app"))
		return "copy the binary"
	case 8:
		name := w.anyOf(append(w.sources(), "app", w.profile()))
		w.setTime(w.path(name), watch.Mark())
		return "touch " + name
	case 9:
		w.commit()
		return "commit"
	case 10:
		commits := strings.Fields(w.git("rev-list", "-4", "HEAD"))
		back := w.random.IntN(len(commits))
		watch.Mark()
		w.git("checkout", "-q", commits[back], "--", ".")
		return fmt.Sprint("check out HEAD~", back)
	case 11:
		w.last = nil
		return "restart"
	}
	return w.edit()
}

// TestFileTimesRaiseNoFalseAlarm puts a binary and its profile with the sources of the same commit, on what looks like another machine.
func TestFileTimesRaiseNoFalseAlarm(t *testing.T) {
	for _, build := range [][]string{{"gcc"}, {"gcc", "-fdebug-prefix-map=ROOT=."}, {"clang"}, {"go"}, {"go", "-gcflags=-trimpath=ROOT=>example.com/m"}} {
		t.Run(fmt.Sprint(build[0], len(build)-1), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, build[0], 0, build[1:]...)
			p.build(p.units()...)
			truth := p.record()
			clone, unpacked := filepath.Join(t.TempDir(), "clone"), t.TempDir()
			p.git("clone", "-q", ".", clone)
			for name := range strings.FieldsSeq(p.git("ls-files")) {
				p.copyFile(p.path(name), filepath.Join(unpacked, name))
			}
			for _, dir := range []string{clone, unpacked} {
				p.copyFile(p.path("app"), filepath.Join(dir, "app"))
				p.copyFile(p.path(p.profile()), filepath.Join(dir, p.profile()))
			}
			p.run("mv", p.root, filepath.Join(t.TempDir(), "gone"))
			ages := []time.Duration{-20 * 365 * 24 * time.Hour, -time.Hour, time.Hour}
			for _, dir := range []string{clone, unpacked} {
				for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
					sources, binary, profile := ages[order[0]], ages[order[1]], ages[order[2]]
					for _, name := range p.sources() {
						p.setTime(filepath.Join(dir, name), time.Now().Add(sources))
					}
					p.setTime(filepath.Join(dir, "app"), time.Now().Add(binary))
					p.setTime(filepath.Join(dir, p.profile()), time.Now().Add(profile))
					s := Load(t.Context(), Request{Root: dir}, nil)
					if shown := p.current(s, dir); !maps.Equal(shown, truth) || truth.total() == 0 {
						t.Errorf("in %s with sources at %v, the binary at %v and the profile at %v, %v is current, want %v; %v",
							filepath.Base(dir), sources, binary, profile, shown, truth, s.Checked)
					}
				}
			}
		})
	}
}
