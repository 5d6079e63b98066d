package profile_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/profile"
)

func FuzzSamply(f *testing.F) {
	f.Add(samplyText)
	fuzzFormat(f, profile.Samply)
}

// samplyText is laid out as samply record writes on a Mac. The thread had run for long before
// samply attached, is sampled twice in its own code, and then waits for 40 samples.
const samplyText = `{"meta": {"categories": [{"name": "User"}, {"name": "Kernel"}], "interval": 1, "preprocessedProfileVersion": 49, "product": "app"},
"libs": [{"path": "/app", "codeId": "4C4C44AB55553144A1B2C3D4E5F60718", "breakpadId": "4C4C44AB55553144A1B2C3D4E5F607180", "arch": "arm64"},
	{"path": "/usr/lib/system/libsystem_kernel.dylib", "codeId": null, "breakpadId": "0123456789ABCDEF0123456789ABCDEF0", "arch": "arm64e"},
	{"path": "/tmp/jit-7.dump"}],
"threads": [{"name": "worker", "processName": "app", "pid": "7.1", "tid": "9",
	"samples": {"length": 6, "weightType": "samples", "stack": [1, 1, 2, null, 3, 4], "time": [100, 101, 141, 142, 143, 144],
		"weight": [1, 1, 40, 1, 1, 1], "threadCPUDelta": [5000000, 900, 0, 10, 20, 30]},
	"stackTable": {"frame": [0, 1, 2, 3, 4], "prefix": [null, 0, 0, 1, 0]},
	"frameTable": {"address": [16, 32, 48, -1, 64], "func": [0, 0, 1, 2, 3], "category": [0, 0, 0, 1, 0]},
	"funcTable": {"resource": [0, 1, -1, 2]},
	"resourceTable": {"lib": [0, 1, 2]}}]}`

func samplyWith(t *testing.T, pairs ...string) string {
	t.Helper()
	text := samplyText
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("there is no %q", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

func TestSamplyStacksThreadsAndTimes(t *testing.T) {
	const app, system = "/app<4c4c44ab55553144a1b2c3d4e5f60718>", "/usr/lib/system/libsystem_kernel.dylib<0123456789abcdef0123456789abcdef>"
	want := strings.NewReplacer("APP", app, "SYSTEM", system).Replace(`module APP
		module SYSTEM
		cpu samples nanoseconds n=5
		sample APP+20 APP+10 1900000
		sample outside 10000
		sample kernel APP+20 APP+10 20000
		sample jit APP+10 30000
		samples samples count n=6
		sample APP+20 APP+10 2
		sample SYSTEM+30 APP+10 40
		sample outside 1
		sample kernel APP+20 APP+10 1
		sample jit APP+10 1`)
	for _, text := range []string{
		samplyText,
		samplyWith(t, ": 49", ": 41", `"7.1"`, "7", `"9"`, "9"), samplyWith(t, ": 49", ": 44"), samplyWith(t, ": 49", ": 46"),
		samplyWith(t, `"threads": [`, `"threads": [{}, {"processName": "CPU", "pid": "0", "samples": {"length": 1, "stack": [null], "time": [0]}},`),
	} {
		p := read(t, text)
		checkDump(t, p, want)
		s := p.Series[1]
		waiting := s.Observations[slices.IndexFunc(s.Observations, func(o profile.Observation) bool { return o.Weight == 40 })]
		if at := time.Duration(waiting.Slice) * s.TimeSlice; at != 41*time.Millisecond || p.Elapsed != 44*time.Millisecond {
			t.Errorf("the wait ends at %v of %v", at, p.Elapsed)
		}
		labels := []profile.Label{{Key: "pid", Value: "7"}, {Key: "process", Value: "app"}, {Key: "thread", Value: "worker"}, {Key: "tid", Value: "9"}}
		if diff := cmp.Diff(labels, p.Labels[waiting.Labels]); diff != "" {
			t.Errorf("labels (-want +got):\n%s", diff)
		}
	}
}

func TestSamplyImportOfAnotherEventHasNoTime(t *testing.T) {
	for event, text := range map[string]string{
		"page faults": samplyWith(t, `"product": "app"`, `"product": "app on vm (perf version 6.1)"`),
		"cycles":      samplyWith(t, "900, 0, 10, 20, 30", "3000, 3000, 3000, 3000, 3000"),
	} {
		if p := read(t, text); len(p.Series) != 1 || p.Series[0].Metric != "samples" {
			t.Errorf("%s: %q", event, dump(p))
		}
	}
}

func TestSamplyErrors(t *testing.T) {
	for want, text := range map[string]string{
		"version 66 of the format":           samplyWith(t, ": 49", ": 66", `"prefix"`, `"prefixOffset"`),
		"version 48 of the format":           samplyWith(t, ": 49", ": 48"),
		"byte 500: the file is cut short":    samplyText[:500],
		"more follows the profile":           samplyText + samplyText,
		"the JSON is damaged":                samplyWith(t, `"tid": "9",`, `"tid": "9"`),
		`"/threads/0/samples/weight/2" is`:   samplyWith(t, "1, 40,", "1, -40,"),
		`"/threads/0/samples/stack/2" is`:    samplyWith(t, "1, 2, null", "1, 2.5, null"),
		"samples.time has 5 rows, not 6":     samplyWith(t, "100, ", ""),
		"samples.stack[2] is 5, but that":    samplyWith(t, "1, 2, null", "1, 5, null"),
		"prefix[3] is 3, which is not an":    samplyWith(t, "0, 0, 1, 0]", "0, 0, 3, 0]"),
		"resourceTable.lib[2] is 3, but":     samplyWith(t, `"lib": [0, 1, 2]`, `"lib": [0, 1, 3]`),
		`its weights are "bytes"`:            samplyWith(t, `"weightType": "samples"`, `"weightType": "bytes"`),
		"more than 65536 libraries":          samplyWith(t, `"libs": [`, `"libs": [`+strings.Repeat("{},", 1<<16)),
		"samply profile: there are no recor": samplyWith(t, `"threads"`, `"others"`),
	} {
		_, err := tryRead(t, text)
		if e, ok := errors.AsType[*profile.Error](err); !ok || !strings.Contains(e.Error(), want) || e.Cure == "" {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSamplyIsToldFromOtherJSON(t *testing.T) {
	libraries := `{"libs": [` + strings.Repeat(`{"breakpadId": "00", "path": "/lib"},`, 5000)
	for text, want := range map[string]bool{
		libraries + `{}], "meta": {"preprocessedProfileVersion": 49}}`: true,
		`{"libs": [{"breakpadId": "00"}], "meta": {"version": 24}}`:    false,
		`{"properties": {"meta": {"preprocessedProfileVersion": 49}}}`: false,
		`{"meta": {"keys": ["preprocessedProfileVersion"]}}`:           false,
		`[{"meta": {"preprocessedProfileVersion": 49}}]`:               false,
		`{"meta": {}, "threads": []}`:                                  false,
	} {
		if format, ok := profile.Detect([]byte(text[:min(len(text), profile.HeadSize)])); ok != want || ok && format != profile.Samply {
			t.Errorf("%.70s is taken for %q", text, format)
		}
	}
}

// samplyRecursion has a sample at each level of one recursion.
func samplyRecursion(depth int) string {
	column := func(from int) string {
		var b strings.Builder
		for i := range depth {
			fmt.Fprint(&b, ",", from+i)
		}
		return "[" + b.String()[1:] + "]"
	}
	return fmt.Sprintf(`{"meta": {"preprocessedProfileVersion": 49}, "libs": [{"path": "/app"}], "threads": [{
		"samples": {"length": %d, "stack": %s, "time": %[2]s}, "stackTable": {"frame": %[2]s, "prefix": %s},
		"frameTable": {"address": %[2]s, "func": [0%[4]s]}, "funcTable": {"resource": [0]}, "resourceTable": {"lib": [0]}}]}`,
		depth, column(0), column(-1), strings.Repeat(",0", depth-1))
}

func TestSamplyStacksGrowNoFasterThanTheFile(t *testing.T) {
	for depth, wantCut := range map[int]bool{2000: false, 30000: true} {
		text := samplyRecursion(depth)
		var frames, cut int
		samples := read(t, text).Series[0].Samples
		for i, s := range samples {
			frames += len(s.Stack)
			if isCut := len(s.Stack) < i+1; isCut != (s.End == profile.EndIncomplete) {
				t.Fatalf("a stack has %d of %d frames, and ends as %d", len(s.Stack), i+1, s.End)
			} else if isCut {
				cut++
			}
		}
		if len(samples) != depth || cut > 0 != wantCut || wantCut && frames > 8*len(text) {
			t.Errorf("%d bytes give %d frames in %d stacks, of which %d are cut", len(text), frames, len(samples), cut)
		}
	}
}
