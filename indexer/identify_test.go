package indexer_test

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"hash/crc32"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func identify(t *testing.T, path string) indexer.Info {
	t.Helper()
	info, err := indexer.Identify(path)
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func sectionData(t *testing.T, path, name string) []byte {
	t.Helper()
	data, err := openELF(t, path).Section(name).Data()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v; want one with %q", err, part)
		}
	}
}

func TestIdentifyTellsWhatAFileHolds(t *testing.T) {
	const sieve = "../testdata/sieve/original/"
	for path, want := range map[string]string{
		casesDir + "/gcc/app":                "code dwarf symtab",
		casesDir + "/gcc-zdebug/app":         "code dwarf symtab",
		casesDir + "/gcc-separate/app":       "code",
		casesDir + "/gcc-separate/app.debug": "dwarf symtab",
		casesDir + "/gcc-dynsym/app":         "code",
		casesDir + "/gcc-minidebuginfo/app":  "code symtab",
		sieve + "app.bolt":                   "code symtab bolted bat",
		sieve + "app.instr":                  "code symtab bolted instrumented",
	} {
		info := identify(t, path)
		for word, has := range map[string]bool{
			"code": info.HasCode, "dwarf": info.HasDWARF, "symtab": info.HasSymtab, "probes": info.HasProbes,
			"bolted": info.Bolted, "bat": info.HasBAT, "instrumented": info.Instrumented,
		} {
			if has != strings.Contains(want, word) {
				t.Errorf("%s: %s is %v", path, word, has)
			}
		}
		const noteHeaderSize = 16
		if id := hex.EncodeToString(sectionData(t, path, ".note.gnu.build-id")[noteHeaderSize:]); info.BuildID != id {
			t.Errorf("%s: the build ID is %s, want %s", path, info.BuildID, id)
		}
		if info.HasBAT && !strings.Contains(info.BoltCommand, "-enable-bat") {
			t.Errorf("%s: BOLT's command is %q", path, info.BoltCommand)
		}
	}
}

func TestSeparateDebugFile(t *testing.T) {
	path, debug := casesDir+"/gcc-separate/app", casesDir+"/gcc-separate/app.debug"
	if info := identify(t, path); info.DebugLink != "app.debug" || info.DebugLinkCRC != crc32.ChecksumIEEE(toolchain.ReadFile(t, debug)) {
		t.Errorf("the link is %q with checksum %#x", info.DebugLink, info.DebugLinkCRC)
	}
	b := openCase(t, "gcc-separate")
	if info := b.Info(); !info.HasCode || !info.HasDWARF || !info.HasSymtab {
		t.Errorf("with its debug file, the binary is %+v", info)
	}
	for name, want := range map[string][]byte{".text": sectionData(t, path, ".text"), ".debug_info": sectionData(t, debug, ".debug_info"), ".absent": nil} {
		if got, err := b.Section(name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("section %s has %d bytes and error %v; want %d bytes", name, len(got), err, len(want))
		}
	}
	_, err := indexer.Open(casesDir+"/clang/app", indexer.Options{DebugFile: debug})
	wantError(t, err, "app.debug", "use the debug file of this build")
}

func TestAddressOf(t *testing.T) {
	path := casesDir + "/clang/app"
	text := openELF(t, path).Section(".text")
	if text.Offset == text.Addr {
		t.Fatal("the fixture cannot tell offsets from addresses")
	}
	info := identify(t, path)
	if got, ok := info.AddressOf(indexer.FileOffset(text.Offset + 5)); !ok || uint64(got) != text.Addr+5 {
		t.Errorf("got %#x, %v; want %#x", got, ok, text.Addr+5)
	}
	if got, ok := info.AddressOf(0); ok {
		t.Errorf("the ELF header is code at %#x", got)
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	image := toolchain.ReadFile(t, casesDir+"/gcc/app")
	with := func(at int, value byte) []byte {
		changed := bytes.Clone(image)
		changed[at] = value
		return changed
	}
	const typeOffset = 16
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{nil, "not an ELF file"},
		{[]byte("#!/bin/sh\n"), "not an ELF file"},
		{with(elf.EI_CLASS, byte(elf.ELFCLASS32)), "32-bit"},
		{with(elf.EI_DATA, byte(elf.ELFDATA2MSB)), "big-endian"},
		{with(typeOffset, byte(elf.ET_CORE)), "core dump"},
		{toolchain.ReadFile(t, casesDir+"/clang-dwo5/main.dwo"), "object file"},
		{image[:20], "cut short"},
		{image[:len(image)/2], "cut short"},
	} {
		path := filepath.Join(t.TempDir(), "app")
		toolchain.WriteFile(t, path, c.content)
		_, err := indexer.Identify(path)
		wantError(t, err, path, c.want)
		_, err = indexer.Open(path, indexer.Options{})
		wantError(t, err, path, c.want)
	}
	_, err := indexer.Open(t.TempDir(), indexer.Options{})
	wantError(t, err, "not a regular file")
}

func BenchmarkIdentify(b *testing.B) {
	for b.Loop() {
		if _, err := indexer.Identify(casesDir + "/gcc/app"); err != nil {
			b.Fatal(err)
		}
	}
}
