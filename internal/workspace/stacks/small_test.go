package stacks

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/attribute/callchain"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/profile"
)

const small = "internal/workspace/stacks/testdata/small"

// perfsWeights adds up the text of perf script by event and by the frames that are in the program.
// perf prints return addresses for a chain of frame pointers, and takes 1 off those that it unwinds itself.
func perfsWeights(t *testing.T, path string, returnAddresses bool) map[string]uint64 {
	const imageBase = 0x400000 // perf 6.1 prints file offsets, and later releases addresses
	var keys []string
	var periods []uint64
	for line := range strings.Lines(string(toolchain.ReadFile(t, path))) {
		words := strings.Fields(line)
		if len(words) > 0 && line[0] != '\t' {
			period, _ := strconv.ParseUint(words[0], 10, 64)
			event, _, _ := strings.Cut(words[1], ":")
			keys, periods, words = append(keys, event), append(periods, period), words[2:]
		}
		if len(words) == 2 && strings.HasPrefix(words[1], "(/tmp/small/") {
			address, _ := strconv.ParseUint(words[0], 16, 64)
			if returnAddresses && strings.Contains(keys[len(keys)-1], " ") {
				address--
			}
			keys[len(keys)-1] += fmt.Sprintf(" %x", address%imageBase)
		}
	}
	weights := map[string]uint64{}
	for i, key := range keys {
		weights[key] += periods[i]
	}
	return weights
}

func weightsOf(p *profile.Profile) map[string]uint64 {
	weights := map[string]uint64{}
	for _, series := range p.Series {
		for _, s := range series.Samples {
			key := series.Metric
			for _, id := range s.Stack {
				if place := p.Places[id]; strings.HasPrefix(place.Module.Path, "/tmp/small/") {
					key += fmt.Sprintf(" %x", place.Offset)
				}
			}
			weights[key] += s.Weight
		}
	}
	return weights
}

func readPlainly(t *testing.T, data []byte) (*profile.Profile, error) {
	return profile.Read(t.Context(), bytes.NewReader(data), int64(len(data)))
}

func TestRecordingsOfLaterReleasesAgreeWithPerf(t *testing.T) {
	for _, name := range []string{"deferred-7.2", "group-6.12", "group-7.2", "inject-7.2", "inject-pipe-7.2"} {
		path := filepath.Join("testdata/small", name)
		p, err := readPlainly(t, toolchain.ReadFile(t, path+".data"))
		if err != nil {
			t.Fatal(name, err)
		}
		if diff := cmp.Diff(perfsWeights(t, path+".txt", true), weightsOf(p)); diff != "" {
			t.Errorf("%s (-perf +got):\n%s", name, diff)
		}
		if hasWarning(p, "damaged-header") != (name == "inject-pipe-7.2") || hasWarning(p, "unknown-records") {
			t.Errorf("%s has the warnings %v", name, p.Warnings)
		}
	}
}

func hasWarning(p *profile.Profile, code string) bool {
	return slices.ContainsFunc(p.Warnings, func(w profile.Warning) bool { return w.Code == code })
}

func TestUnwoundStacksAgreeWithPerf(t *testing.T) {
	dir := toolchain.Copy(t, small)
	for _, name := range []string{"dwarf-6.1", "no-id-6.1", "dwarf-6.12", "dwarf-7.2"} {
		path := filepath.Join(dir, name)
		if diff := cmp.Diff(perfsWeights(t, path+".txt", false), weightsOf(read(t, path+".data"))); diff != "" {
			t.Errorf("%s (-perf +got):\n%s", name, diff)
		}
	}
}

// shapes returns the distinct stacks of the samples in leaf and reuser, as their functions and how they end.
func shapes(t *testing.T, dir, recording, program string) []string {
	p := read(t, filepath.Join(dir, recording))
	functions, found := functionsOf(t, p, filepath.Join(dir, program)), map[string]bool{}
	for _, s := range p.Series[0].Samples {
		var shape []string
		for i, id := range s.Stack {
			name := strings.Join(functions(profile.Sample{Stack: s.Stack[i : i+1]}), "")
			if place := p.Places[id]; place.Kind == profile.Outside {
				name = "?"
			} else if place.Index == callchain.UnknownCall {
				name += "?"
			}
			shape = append(shape, name)
		}
		if !isComplete(s) {
			shape = append(shape, "(incomplete)")
		}
		if shape[0] == "leaf" || shape[0] == "reuser" {
			found[strings.Join(shape, " ")] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func TestStacksFollowTheSource(t *testing.T) {
	unwound := []string{
		"leaf once main _start", "leaf pointed main _start", "leaf roomy (incomplete)", "leaf twice main _start", "reuser main _start",
	}
	repaired := []string{
		"leaf ? main _start (incomplete)", "leaf once main _start", "leaf roomy main _start", "leaf twice? main _start (incomplete)", "reuser (incomplete)",
	}
	dir := toolchain.Copy(t, small)
	for _, c := range []struct {
		recording, program string
		want               []string
	}{
		{"dwarf-6.1.data", "app", unwound},
		{"debug-frame-6.1.data", "debug-frame", unwound},
		{"chains-6.1.data", "app", repaired},
		{"deferred-7.2.data", "app", repaired},
	} {
		if diff := cmp.Diff(c.want, shapes(t, dir, c.recording, c.program)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.recording, diff)
		}
	}
}

func TestAnotherBuildUnwindsNothing(t *testing.T) {
	for _, recording := range []string{"dwarf-6.1.data", "no-id-6.1.data"} {
		dir := toolchain.Copy(t, small)
		if err := os.Rename(filepath.Join(dir, "other-build"), filepath.Join(dir, "app")); err != nil {
			t.Fatal(err)
		}
		p := read(t, filepath.Join(dir, recording))
		alone := shareOf(p, func(s profile.Sample) bool { return len(s.Stack) == 1 && s.End == profile.EndIncomplete })
		if alone != 1 || !hasWarning(p, "stacks-binary-missing") {
			t.Errorf("%s: %.0f%% of the stacks have no callers, and the warnings are %v", recording, 100*alone, p.Warnings)
		}
	}
}
