package workspace

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

func TestLibraryThatIsMappedOutOfAnArchive(t *testing.T) {
	f := newReleasesFolder(t, "main.c")
	library := f.read(releasesBuild, "app")
	const name, page = "lib/x86_64/libwork.so", 4096
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	const headerSize = 30
	entry, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Extra: make([]byte, 2*page-headerSize-len(name))})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = entry.Write(library) // Close fails too
	if err := w.Close(); err != nil || bytes.Index(archive.Bytes(), library) != 2*page {
		t.Fatalf("the library is not two pages into the archive: %v", err)
	}
	f.write("base.apk", archive.Bytes())

	b, err := indexer.Open(f.fixture(releasesBuild, "app"), indexer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	code := b.Info().Segments[0]
	offset := uint64(b.Symbols().Named("untrained")[0].Address-code.Address) + uint64(code.Offset)
	// The archive is on a device, and a copy is beside the profile.
	f.write("perf.txt", fmt.Appendf(nil, "app 7 1.000000: PERF_RECORD_MMAP2 7/7: [0x7f0000000000(0x1000) @ %#x 00:00 0 0]: r-xp /data/app/base.apk\n"+
		"app 7 2.000000: 100 cycles:u:      %x [unknown] (/data/app/base.apk)\n", 2*page+offset/page*page, 0x7f0000000000+offset%page))
	f.Settings.Profiles = []string{"perf.txt"}

	if cause := f.load().Cause(); cause == nil || cause.Code != binaries.CodeMissing || !strings.Contains(cause.Message, "base.apk!/"+name) {
		t.Errorf("without the library: %+v", cause)
	}
	f.write("libwork.so", library)
	if got := functionNamed(f.load(), "untrained"); got == nil || got.Weight != 100 || got.Line != 22 {
		t.Errorf("got %+v, with warnings %v", got, f.last.Warnings)
	}
}
