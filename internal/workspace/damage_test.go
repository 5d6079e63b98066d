package workspace

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

var (
	rounds = flag.Int("rounds", 8, "how often to damage each file")
	seed   = flag.Uint64("seed", 1, "of the damage")
)

// A sound load of these fixtures takes milliseconds and a few megabytes.
const (
	timeCap   = time.Minute
	memoryCap = 128 << 20
)

// damaged returns content cut short, with bytes changed, or with other numbers or lines in it.
func damaged(random *rand.Rand, content []byte) []byte {
	content = bytes.Clone(content)
	kind, isText := random.IntN(6), !bytes.Contains(content, []byte{0})
	if kind == 0 {
		return content[:random.IntN(len(content))]
	}
	for range 1 + random.IntN(8) {
		at := random.IntN(len(content))
		switch {
		case kind == 1:
			content[at] = []byte{0, 0xff, 0x80, byte(random.Uint32())}[random.IntN(4)]
		case kind == 2 && !isText:
			copy(content[at:], []string{"\xff\xff\xff\x7f", "\xff\xff\xff\xff\xff\xff\xff\xff", "\x00\x00\x00\x00"}[random.IntN(3)])
		case !isText:
			content[at] ^= 1 << random.IntN(8)
		case kind == 2:
			lines := bytes.SplitAfter(content, []byte("\n"))
			lines[random.IntN(len(lines))] = lines[random.IntN(max(1, len(lines)-1))]
			content = bytes.Join(lines, nil)
		default:
			content = withOtherNumber(random, content)
		}
	}
	return content
}

func withOtherNumber(random *rand.Rand, text []byte) []byte {
	numbers := regexp.MustCompile(`\b[0-9a-f]+\b`).FindAllIndex(text, -1)
	if numbers == nil {
		return text
	}
	at, other := numbers[random.IntN(len(numbers))], numbers[random.IntN(len(numbers))]
	choices := []string{
		"0", "1", fmt.Sprint(random.IntN(200)), string(text[other[0]:other[1]]), string(text[other[0]:other[1]]),
		"2147483647", "4294967295", "ffffffff", "9223372036854775807", "18446744073709551615", "ffffffffffffffff",
	}
	return slices.Concat(text[:at[0]], []byte(choices[random.IntN(len(choices))]), text[at[1]:])
}

// capped runs work, and fails if it hangs or allocates without measure.
func capped(t *testing.T, work func()) {
	t.Helper()
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	watchdog := time.AfterFunc(timeCap, func() {
		debug.SetTraceback("all")
		panic(t.Name() + " hangs; its temporary folder is left as it is")
	})
	defer watchdog.Stop()
	work()
	if n := allocated() - before; n > memoryCap {
		t.Errorf("it allocated %d MB", n>>20)
	}
}

// withstands loads the folder afresh. It wants counts that add up, or a failure that names one of some files.
func (f *folder) withstands(files ...string) *Snapshot {
	f.Helper()
	var s *Snapshot
	capped(f.T, func() { s = Load(f.Context(), f.Request, nil) })
	f.isNoBug(s.Warnings...)
	if s.Failure != nil {
		f.explains(*s.Failure, files)
		return s
	}
	sum := s.Heat.UnattributedTotal()
	for _, file := range s.Heat.Files {
		for _, line := range file.Lines {
			saturate.Grow(&sum, line.Weight)
		}
	}
	if sum != s.Heat.Total {
		f.Errorf("lines and unattributed add up to %d, and the total is %d", sum, s.Heat.Total)
	}
	return s
}

func (f *folder) explains(p problem.Problem, files []string) {
	f.Helper()
	f.isNoBug(p)
	if p.Cure == "" || !slices.ContainsFunc(files, func(name string) bool { return strings.Contains(p.Message, f.path(name)) }) {
		f.Errorf("%#v lacks a cure, or names none of %v", p, files)
	}
}

func (f *folder) isNoBug(problems ...problem.Problem) {
	f.Helper()
	for _, p := range problems {
		if strings.Contains(p.Message, "internal error") {
			f.Error(p)
		}
	}
}

func (f *folder) path(name string) string { return filepath.Join(f.Root, name) }

// batter damages a file of the folder in one way after another, and calls check on each.
func (f *folder) batter(name string, check func()) {
	f.Helper()
	content, err := os.ReadFile(f.path(name))
	if err != nil {
		f.Fatal(err)
	}
	defer f.replace(name, content)
	for round := 0; round < *rounds && !f.Failed(); round++ {
		bad := damaged(rand.New(rand.NewPCG(*seed+uint64(round), uint64(len(content)))), content)
		f.replace(name, bad)
		if check(); f.Failed() {
			kept := filepath.Join(f.ArtifactDir(), filepath.Base(name))
			f.Logf("that was %s with -seed %d -rounds 1; -artifacts keeps it as %s (%v)", name, *seed+uint64(round), kept, os.WriteFile(kept, bad, 0o600))
		}
	}
}

// replace is much quicker than overwriting, which makes some file systems flush.
func (f *folder) replace(name string, content []byte) {
	f.Helper()
	if err := os.RemoveAll(f.path(name)); err != nil {
		f.Fatal(err)
	}
	f.write(name, content)
}

// sieveProfiles lists a profile of each kind, and then the binaries that it needs.
var sieveProfiles = [][]string{
	{"instr.fdata", "app"}, {"branch.fdata", "app"}, {"nolbr.fdata", "app"}, {"branch.yaml", "app"},
	{"app.preagg", "app"}, {"samples.preagg", "app"},
	{"bat.fdata", "app", "app.bolt"}, {"bat.yaml", "app", "app.bolt"}, {"app.bolt.preagg", "app", "app.bolt"},
}

// otherProfiles is like sieveProfiles, with paths from the root of the module.
var otherProfiles = [][]string{
	{"testdata/blocks/bat.yaml", "testdata/blocks/app", "testdata/blocks/app.bolt"},
	{"testdata/blocks/branch-22.yaml", "testdata/blocks/app"},
	{"testdata/blocks/instr.yaml", "testdata/blocks/app"},
	{"testdata/blocks/cycles.yaml", "testdata/blocks/app"},
	{"internal/attribute/autofdo/testdata/lines.txt", "internal/attribute/autofdo/testdata/lines"},
	{"internal/attribute/autofdo/testdata/probes.txt", "internal/attribute/autofdo/testdata/probes"},
	{"profile/testdata/llvm/lines.plain", "internal/attribute/autofdo/testdata/lines"},
	{"profile/testdata/llvm/contexts.ext", "internal/attribute/autofdo/testdata/probes"},
	{"profile/testdata/llvm/nested.packed", "internal/attribute/autofdo/testdata/probes"},
	{"profile/testdata/forks.data"},
	{"profile/testdata/group.data"},
	{"profile/testdata/pipe.data"},
	{"profile/testdata/compressed.data"},
	{"profile/testdata/forks.txt"},
	{"profile/testdata/brstack.txt", "testdata/sieve/original/app"}, // which has the name and not the code
	{"profile/testdata/cpu.pprof"},
}

func TestDamagedProfilesAndBinaries(t *testing.T) {
	for _, paths := range slices.Concat(sieveProfiles, otherProfiles) {
		t.Run(paths[0], func(t *testing.T) {
			f := newFolder(t)
			var names []string
			for _, path := range paths {
				from, name := "original", filepath.Base(path)
				if name != path {
					from = "../.."
				}
				// This keeps the libraries of the machine out of the test.
				f.write(name, bytes.ReplaceAll(f.read(from, path), []byte("/usr/"), []byte("/nil/")))
				names = append(names, name)
			}
			f.Settings.Profiles = names[:1]
			for _, name := range names {
				f.batter(name, func() { f.withstands(name, names[0]) })
			}
		})
	}
}

func TestFunctionOfEndlessSize(t *testing.T) {
	f := newFolder(t, "branch.yaml")
	app := f.read("original", "app")
	usage := []byte("\x20\x1a\x00\x00\x00\x00\x00\x00\x2b\x00\x00\x00\x00\x00\x00\x00") // its address and size, by readelf
	app[bytes.Index(app, usage)+len(usage)-1] = 0x80
	f.write("app", app)
	f.showsCurrent(f.withstands(), "first")
}

func TestDamagedRebuild(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata")
	f.CacheDir = t.TempDir()
	f.load()
	f.put("changed", "app")
	f.batter("app", func() { f.withstands("app", "branch.fdata") })
}

func TestDamagedSettings(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata", "second-branch.fdata")
	f.write(config.FileName, []byte(`profiles = ["bra*.fdata"]
binaries = ["**/app"]
baseline = "second-branch.fdata"
metric = "executions"
inlayHints = true

[sourceMap]
"/build/1" = "src"
`))
	// A path with a changed byte is named as it then is.
	f.batter(config.FileName, func() { f.withstands(config.FileName, "") })
}

func TestDamagedCacheChangesNoResult(t *testing.T) {
	f := newFolder(t, "app", "app.bolt", "app.bolt.preagg")
	f.CacheDir = f.path("cache")
	result := func() string {
		s := f.withstands()
		encoded, err := json.Marshal([]any{s.Heat, s.Modules, s.Warnings})
		if err != nil {
			t.Fatal(err)
		}
		return string(encoded)
	}
	want := result()
	entries, _ := filepath.Glob(f.path("cache/*/entries/*"))
	if len(entries) == 0 {
		t.Fatal("nothing was cached")
	}
	for _, entry := range entries {
		f.batter(strings.TrimPrefix(entry, f.Root), func() {
			if got := result(); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestLookupInDamagedBinaries(t *testing.T) {
	addresses := []uint64{0, 1<<64 - 1}
	for _, files := range [][]string{{"app"}, {"app.bolt", "app"}} {
		f := newFolder(t, files...)
		f.Settings.Binaries = files[:1]
		addresses = append(addresses, f.codeAddresses(files[0])...)
		for _, name := range files {
			f.batter(name, func() {
				capped(t, func() {
					answers, warnings, err := Lookup(t.Context(), f.Request, "", addresses)
					if f.isNoBug(warnings...); err != nil {
						f.explains(problem.From(err), []string{name})
					} else if len(answers) != len(addresses) {
						t.Errorf("%d answers for %d addresses", len(answers), len(addresses))
					}
				})
			})
		}
	}
}

func (f *folder) codeAddresses(name string) (addresses []uint64) {
	f.Helper()
	info, err := indexer.Identify(f.path(name))
	if err != nil {
		f.Fatal(err)
	}
	for _, segment := range info.Segments {
		for offset := uint64(0); offset < min(segment.Size, 4096); offset += 5 {
			addresses = append(addresses, uint64(segment.Address)+offset)
		}
	}
	return addresses
}

// FuzzJoin lays any text on the binaries, as each kind of profile.
func FuzzJoin(fuzz *testing.F) {
	for _, files := range sieveProfiles {
		content, err := os.ReadFile(filepath.Join("..", "..", "testdata", "sieve", "original", files[0]))
		if err != nil {
			fuzz.Fatal(err)
		}
		fuzz.Add(content)
	}
	fuzz.Fuzz(func(t *testing.T, content []byte) {
		f := newFolder(t, "app", "app.bolt")
		f.write("profile", content)
		f.Settings.Profiles = []string{"profile"}
		f.withstands("profile")
	})
}

func TestHugeCountsSaturate(t *testing.T) {
	counts := map[string]*regexp.Regexp{
		".fdata": regexp.MustCompile(`(?m)( )[1-9]\d*$`), ".yaml": regexp.MustCompile(`((?:exec|cnt): +)[1-9]\d*`),
		".preagg": regexp.MustCompile(`(?m)^([BFf] \S+ \S+ |[TR] \S+ \S+ \S+ |S \S+ )\d+`),
	}
	for _, files := range sieveProfiles {
		t.Run(files[0], func(t *testing.T) {
			f := newFolder(t, files...)
			f.write(files[0], counts[filepath.Ext(files[0])].ReplaceAll(f.read("original", files[0]), []byte("${1}9223372036854775807")))
			f.write("twin", counts[filepath.Ext(files[0])].ReplaceAll(f.read("original", files[0]), []byte("${1}9223372036854775806")))
			f.Settings.Profiles = []string{files[0], "twin"}
			s := f.withstands()
			if s.Heat == nil || s.Heat.Total != 1<<64-1 {
				t.Fatalf("the total is not the largest there is: %+v", s.Heat)
			}
			if file := s.File(f.path("src/sieve.c")); file == nil || file.Line(7) == nil || file.Line(7).Count < 1<<63 {
				t.Errorf("the hottest line's count is lost or has wrapped around: %+v; %v", file, s.Warnings)
			}
		})
	}
}

func TestDiscoveryNamesABrokenFile(t *testing.T) {
	f := newFolder(t)
	app, fdata, perf := f.read("original", "app"), f.read("original", "branch.fdata"), f.read("../../profile/testdata", "forks.data")
	for _, test := range []struct {
		name, code string
		content    []byte
	}{
		{"app.fdata", "profile-empty", nil}, {"app.fdata", "profile-invalid", fdata[:5]}, {"app.fdata", "profile-invalid", fdata[:305]},
		{"app.fdata", "profile-invalid", []byte("<html>\n")}, {"cpu.pprof", "profile-empty", nil},
		{"perf.data", "profile-empty", nil}, {"perf.data", "profile-invalid", perf[:4]}, {"perf.data", "profile-invalid", perf[:900]},
		{"app", binaries.CodeUnreadable, nil}, {"app", binaries.CodeUnreadable, app[:10]}, {"app", binaries.CodeUnreadable, app[:40]},
		{"build/server", binaries.CodeUnreadable, app[:len(app)-1]},
	} {
		f := newFolder(t)
		if test.code == binaries.CodeUnreadable {
			f.write("app.fdata", fdata)
		} else {
			f.write("app", app)
		}
		f.write(test.name, test.content)
		s := f.load()
		if f.fails(s, test.code, f.path(test.name)+": "); len(s.Warnings) > 0 {
			t.Errorf("%s of %d bytes: there is more than one message: %v", test.name, len(test.content), s.Warnings)
		}
	}
}

func TestCutBinaryIsNamedBesideOthers(t *testing.T) {
	for _, others := range [][]string{{"app.O0", "branch.fdata"}, {"app.bolt", "app.bolt.preagg"}, {"app.bolt", "bat.fdata"}} {
		f := newFolder(t, others...)
		f.write("app", f.read("original", "app")[:9000])
		if p := f.load().Cause(); p == nil || p.Path != f.path("app") {
			t.Errorf("beside %v: %#v", others, p)
		}
	}
}
