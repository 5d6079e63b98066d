package workspace

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

// The folders of testdata/releases, as a folder's builds and runs are named.
const releasesBuild, releasesRun = "../releases", "../../releases/truth"

func newReleasesFolder(t *testing.T, name string, files ...string) *folder {
	f := newFolder(t)
	f.Root = t.TempDir()
	f.put(releasesBuild, append([]string{"main.c", "other.c", "app"}, append(files, name)...)...)
	f.Settings.Profiles = []string{name}
	return f
}

func mismatchIn(s *Snapshot) string {
	if i := slices.IndexFunc(s.Warnings, func(w problem.Problem) bool { return w.Code == binaries.CodeMismatch }); i >= 0 {
		return s.Warnings[i].Message
	}
	return ""
}

func TestProfilesOfBolt18And23HaveTheTrueCounts(t *testing.T) {
	for _, files := range [][]string{
		{"branch-18.fdata"}, {"bolt18.preagg", "app.bolt18"}, {"bat-18.fdata", "app.bolt18"},
		{"branch-23.fdata"}, {"branch-23.yaml"}, {"bolt23.preagg", "app.bolt23"}, {"bat-23.fdata", "app.bolt23"}, {"bat-23.yaml", "app.bolt23"},
	} {
		t.Run(files[0], func(t *testing.T) {
			f := newReleasesFolder(t, files[0], files[1:]...)
			s := f.load()
			f.showsCurrent(s, releasesRun)
			if len(s.Warnings) > 0 {
				t.Errorf("warnings: %v", s.Warnings)
			}
		})
	}
}

// A BOLT after release 23 flips the first bit of the build ID as well as the last.
func TestBoltInputIsFoundWhenTwoBitsOfItsIDDiffer(t *testing.T) {
	info, err := indexer.Identify(newFolder(t).fixture(releasesBuild, "app.bolt23"))
	if err != nil {
		t.Fatal(err)
	}
	id, _ := hex.DecodeString(info.BuildID)
	flipped := append([]byte{id[0] ^ 0x80}, id[1:]...)

	f := newReleasesFolder(t, "bolt23.preagg")
	f.write("app.bolt23", bytes.ReplaceAll(f.read(releasesBuild, "app.bolt23"), id, flipped))
	f.showsCurrent(f.load(), releasesRun)

	f = newReleasesFolder(t, "bat-23.yaml")
	s := f.edit(string(f.read(releasesBuild, "bat-23.yaml")), info.BuildID, hex.EncodeToString(flipped))
	if main := functionNamed(s, "main"); main == nil || main.Entries != 1 || s.Modules[0].Status != Verified {
		t.Errorf("with the input alone, main is %+v in %+v", main, s.Modules)
	}
}

func TestSamplesOfPerf2bolt23AreCountedOnce(t *testing.T) {
	var inApp, elsewhere uint64
	if _, err := fmt.Sscan(string(newFolder(t).read(releasesBuild, "samples-23.counts")), &inApp, &elsewhere); err != nil || elsewhere == 0 {
		t.Fatalf("the fixture needs samples outside the program: %v", err)
	}
	for _, name := range []string{"samples-23.preagg", "samples-23.txt"} {
		s := newReleasesFolder(t, name).load()
		if s.Heat == nil {
			t.Fatalf("%s: %v", name, s.Failure)
		}
		var weight uint64
		for _, function := range s.Heat.Functions {
			if function.Path != "" || strings.HasSuffix(function.Symbol, "@PLT") {
				weight += function.Weight
			}
		}
		if got := weight * s.Heat.Samples / s.Heat.Total; s.Heat.Samples != inApp+elsewhere || got != inApp || mismatchIn(s) != "" {
			t.Errorf("%s: %d of %d samples are in the program, want %d of %d; %s", name, got, s.Heat.Samples, inApp, inApp+elsewhere, mismatchIn(s))
		}
	}
}

func TestKernelAddressesDoNotCountAgainstTheFit(t *testing.T) {
	f := newReleasesFolder(t, "samples-23.preagg")
	s := f.edit(string(f.read(releasesBuild, "samples-23.preagg")), `\z`, "S ffffffff81000000 500\nS 0 500\n")
	if s.Heat.Unattributed["kernel"] != 500 || mismatchIn(s) != "" || s.File(filepath.Join(f.Root, "main.c")) == nil {
		t.Errorf("unattributed: %v; %s", s.Heat.Unattributed, mismatchIn(s))
	}
}

func TestMismatchIsGivenAsAShareOfTheWholeProfile(t *testing.T) {
	f := newReleasesFolder(t, "samples-23.preagg")
	f.Settings.Binaries = []string{"app"}
	f.write("samples-23.preagg", []byte("S 123 10\nS 456 10\nS X:0 80\n"))
	if got := mismatchIn(f.load()); !strings.HasPrefix(got, "20.0% of ") {
		t.Errorf("got %q, want a warning about 20 of the 100 samples", got)
	}
}

func TestFunctionsThatBoltLeftAloneHaveUnoptimizedWeight(t *testing.T) {
	for _, files := range [][]string{{"bolt23.preagg", "app.bolt23"}, {"bat-23.yaml", "app.bolt23"}, {"bat-18.fdata", "app.bolt18"}, {"branch-23.fdata", "app.bolt23"}} {
		s := newReleasesFolder(t, files[0], files[1:]...).load()
		for _, name := range []string{"untrained", "main", "step", "other"} {
			f, want := functionNamed(s, name), uint64(0)
			if name == "untrained" && files[0] != "branch-23.fdata" { // that one is of BOLT's input
				want = f.Weight
			}
			if f.Weight == 0 || f.UnoptimizedWeight != want {
				t.Errorf("%s: %d of the %d of %s is unoptimized, want %d", files[0], f.UnoptimizedWeight, f.Weight, name, want)
			}
		}
	}
}
