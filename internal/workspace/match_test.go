package workspace

import (
	"bytes"
	"debug/elf"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

func TestMisfitIsGivenWithItsShare(t *testing.T) {
	for records, want := range map[string]string{
		"1 gone 0 5\n":                          "100% of",
		"1 main 0 3\n1 sieve 0 3\n1 gone 0 2\n": "25.0% of",
	} {
		f := newFolder(t, "app")
		f.write("app.fdata", []byte("no_lbr\n"+records))
		f.Settings.Binaries = []string{"app"}
		warnings := f.load().Warnings
		if !slices.ContainsFunc(warnings, func(w problem.Problem) bool {
			return w.Code == binaries.CodeMismatch && strings.HasPrefix(w.Message, want)
		}) {
			t.Errorf("%q: warnings %v, want a mismatch of %s the profile", records, warnings, want)
		}
	}
}

// debugFile returns a binary as objcopy --only-keep-debug would leave it: its code takes no room in the file.
func debugFile(t *testing.T, content []byte) []byte {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	const tableAt, headerSize, typeAt = 0x28, 64, 4
	headers := content[file.ByteOrder.Uint64(content[tableAt:]):]
	for i, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			file.ByteOrder.PutUint32(headers[i*headerSize+typeAt:], uint32(elf.SHT_NOBITS))
		}
	}
	return content
}

func TestAnyFormOfTheBinaryLeadsToIt(t *testing.T) {
	for _, profile := range []string{"branch.fdata", "bat.fdata"} {
		for _, binaries := range [][]string{{"app.debug"}, {"app.debug", "app"}, {"app.instr"}, {"app.bolt"}} {
			t.Run(profile+" "+strings.Join(binaries, " "), func(t *testing.T) {
				f := newFolder(t, "app", "app.bolt", "app.instr", profile)
				f.write("app.debug", debugFile(t, f.read("original", "app")))
				f.Settings.Binaries = binaries
				f.showsCurrent(f.load(), "first")
			})
		}
	}
}

func TestDebugFileAloneCannotGiveExecutions(t *testing.T) {
	f := newFolder(t, "branch.fdata")
	f.write("app.debug", debugFile(t, f.read("original", "app")))
	f.Settings.Binaries = []string{"app.debug"}
	f.warns(f.load(), binaries.CodeMissing)
}

func TestBaseIsReadInTheSourcesOfItsOwnFolder(t *testing.T) {
	old := newFolder(t, "app", "branch.fdata")
	f := newFolder(t)
	f.put("commented", "src/sieve.c", "app", "branch.fdata")
	f.Settings.Baseline = filepath.Join(old.Root, "branch.fdata")
	s := f.load()
	f.showsCurrent(s, "commented")
	if len(s.Warnings) > 0 {
		t.Errorf("warnings %v", s.Warnings)
	}
	for _, line := range s.File(filepath.Join(f.Root, "src", "sieve.c")).Lines {
		if line.Base == nil || line.Base.Count != line.Count {
			t.Errorf("line %d: base %+v, want %d", line.Line, line.Base, line.Count)
		}
	}
}

func TestProfileWithoutCountsSaysSo(t *testing.T) {
	f := newFolder(t, "app")
	f.write("app.fdata", []byte("4 main 0 3 [unknown] 7fff 2\n"))
	f.warns(f.load(), "profile-empty")
}
