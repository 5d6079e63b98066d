package profile_test

import (
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
	"github.com/hotlens/hotlens/profile"
)

func textFixtures() map[string]profile.Format {
	return map[string]profile.Format{
		"instrumented-22.fdata": profile.Fdata, "samples.fdata": profile.Fdata, "preagg.txt": profile.PreAggregated,
		"flat.txt": profile.PerfScript, "forks.txt": profile.PerfScript, "brstack.txt": profile.PerfScript,
		"llvm/lines.txt": profile.SampleProfile, "llvm/contexts.txt": profile.SampleProfile,
		yamlFixtures + "branch-19.yaml": profile.BoltYAML, yamlFixtures + "bat.yaml": profile.BoltYAML,
	}
}

func allFixtures() map[string]profile.Format {
	all := map[string]profile.Format{
		"forks.data": profile.PerfData, "compressed.data": profile.PerfData, "group.data": profile.PerfData,
		"pipe.data": profile.PerfData, "cpu.pprof": profile.Pprof, "samply/profile.json.gz": profile.Samply,
		"llvm/lines.plain": profile.SampleProfile, "llvm/nested.ext": profile.SampleProfile, "llvm/contexts.packed": profile.SampleProfile,
	}
	maps.Copy(all, textFixtures())
	maps.Copy(all, countFixtures())
	return all
}

// plainFixture undoes any gzip.
func plainFixture(t testing.TB, name string) string {
	content := fixture(t, name)
	r, err := gzip.NewReader(strings.NewReader(content))
	if err != nil {
		return content
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func gzipped(t testing.TB, content string) string {
	var b strings.Builder
	w := gzip.NewWriter(&b)
	if _, err := io.WriteString(w, content); err != nil || w.Close() != nil {
		t.Fatal("cannot compress")
	}
	return b.String()
}

func zstded(t testing.TB, content string) string {
	w, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	return string(w.EncodeAll([]byte(content), nil))
}

func TestCompressedFileThatGrowsWithoutEnd(t *testing.T) {
	for format, parts := range map[profile.Format][2]string{
		profile.Pprof:         {"\x0a\x04\x08\x01\x10\x02\x32\x00\x32\x01a\x32\x01b", "\x12\x02\x10\x01"},
		profile.BoltYAML:      {"---\nheader:\n  profile-version: 1\nfunctions:\n  - name: main\n    blocks: [", "{bid: 1},"},
		profile.SampleProfile: {"main:1:1\n 1: 1\n", "# " + strings.Repeat("x", 80) + "\n"},
	} {
		// A file may hold one stream after another: these come to 4 GB.
		bomb := gzipped(t, parts[0]) + strings.Repeat(gzipped(t, strings.Repeat(parts[1], (1<<20)/len(parts[1]))), 4000)
		_, err := tryRead(t, bomb)
		if e, ok := errors.AsType[*profile.Error](err); !ok || e.Format != format || !strings.Contains(e.Reason, "more than 200-fold") {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func utf16(t testing.TB, order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestWaysToSaveAFileReadTheSame(t *testing.T) {
	for name, format := range allFixtures() {
		content := plainFixture(t, name)
		variants := map[string]string{"plain": content, "gzip": gzipped(t, content), "zstd": zstded(t, content)}
		if textFixtures()[name] != "" || countFixtures()[name] != "" {
			maps.Copy(variants, map[string]string{
				"CRLF":            strings.ReplaceAll(content, "\n", "\r\n"),
				"CR":              strings.ReplaceAll(content, "\n", "\r"),
				"BOM":             "\uFEFF" + content,
				"UTF-16LE":        utf16(t, unicode.LittleEndian, content),
				"UTF-16BE":        gzipped(t, utf16(t, unicode.BigEndian, content)),
				"blank lines":     "\n" + strings.ReplaceAll(content, "\n", "\n\n"),
				"trailing spaces": strings.ReplaceAll(content, "\n", " \t\n"),
				"no last newline": strings.TrimRight(content, "\n"),
			})
		}
		want := strings.Join(dump(read(t, content)), "\n")
		for variant, saved := range variants {
			t.Run(name+"/"+variant, func(t *testing.T) {
				if got, _ := profile.Detect([]byte(saved)); got != format {
					t.Errorf("detected %q, want %q", got, format)
				}
				checkDump(t, read(t, saved), want)
			})
		}
	}
}

func TestHeadSizeIsEnoughForZstd(t *testing.T) {
	noise := make([]byte, 2*profile.HeadSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	head := zstded(t, "PERFILE2"+string(noise))[:profile.HeadSize]
	if got, _ := profile.Detect([]byte(head)); got != profile.PerfData {
		t.Errorf("detected %q", got)
	}
}

func TestOtherFilesAreNotProfiles(t *testing.T) {
	for _, content := range []string{
		fixture(t, "app.c"), fixture(t, "remake"), fixture(t, "addresses.tsv"), fixture(t, "cpu.top"), gzipped(t, "hello"),
		"1 2 3 1 5 6 7 8\n", "S 1 2\nS 3 4\n", "E major\n", "\n\n\x08\x01", "\x7fELF\x02\x01\x01\x00", "PERFILE_NAME = 1\n",
		"An example:\n1 main 0 1 f 0 0 1\nIt is a call.\n",
		"#define X 1\n\tPERF_RECORD_MMAP = 1,\n\tPERF_RECORD_LOST = 2,\n",
		"\tadd (%rax),%rbx\n\tdec %rax\n", "          1234567\n          7654321\n",
		"0000000000401000 T main\n0000000000401020 t step\n",
		"[    0.000000] Linux version\n12.000001: started: 1 job\n",
	} {
		if format, ok := profile.Detect([]byte(content)); ok {
			t.Errorf("%.40q is taken for %s", content, format)
		}
		_, err := tryRead(t, content)
		if e, ok := errors.AsType[*profile.Error](err); !ok || e.Format != "" || e.Empty {
			t.Errorf("%.40q: %v", content, err)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	const edge, sample = "1 f 0 1 g 0 0 1\n", "app 7 1.000001: 5 cycles: 401136 main+0x1 (/app)\n"
	orphan, trace := &perftest.Recording{Events: []perftest.Event{{Fields: perftest.HasIdentifier}, {Fields: perftest.HasIdentifier}}}, cycles(0, 0)
	orphan.Add(9, 0, perftest.Words(3))
	trace.Add(71, 0, perftest.Words(0))
	short := cycles(perftest.HasChain, 0)
	short.Sample(0, 1, 1, 1, 1, perftest.Words(1<<61))
	for _, test := range []struct {
		content, want string
		empty         bool
	}{
		{"", "the file is empty", true},
		{"\uFEFF\r\n", "the file is empty", true},
		{"boltedcollection\nno_lbr\n", "fdata profile: there are no records", true},
		{edge + "1 f 0 1 g", "fdata profile: line 2: the file is cut short: the line ends where a hexadecimal offset", false},
		{"1 f 0 1 g 0 0 -1\n" + edge, `fdata profile: line 1: expected a count, found "-1"`, false},
		{edge + "\n1 f 0 1 g 0 0 1 1\n", "line 3: expected the end of the line", false},
		{edge + "1 f 10000000000000000 1 g 0 0 1\n", "line 2: expected a hexadecimal offset", false},
		{edge + "boltedcollection\n" + edge, "line 2: a profile of another kind starts here", false},
		{"F 400 410 1\nB 400 41g 1 0\n", `pre-aggregated profile: line 2: expected a hexadecimal address, found "41g"`, false},
		{sample + sample[:len(sample)-3], "perf-script profile: line 2: the file is cut short", false},
		{sample + " 0x401000/0x40", "line 2: the file is cut short: expected a branch", false},
		{sample + "PERF_RECORD_MMAP2 7/7: [0x1000(", "line 2: the file is cut short", false},
		{sample + "           401136 f+0x1/g+0x0/P/-/-/0\n", "line 2: the branches have no addresses", false},
		{gzipped(t, strings.Repeat(fixture(t, "preagg.txt"), 100))[:600], "the gzip data is cut short", false},
		{zstded(t, fixture(t, "forks.data"))[:200], "the zstd data is cut short", false},
		{"PERFILE3" + string(perftest.Words(104)), `perf.data profile: unknown version "PERFILE3"`, false},
		{"PERFILE2" + string(perftest.Words(72)), "byte 8: unknown version", false},
		{"2ELIFREP" + string(perftest.Words(104)), "big-endian", false},
		{cycles(0, 0).Pipe(), "perf.data profile: there are no samples", true},
		{cycles(0, 0).Encode(false), "perf has not finished the file", true},
		{trace.File(), "a hardware trace", false},
		{orphan.File(), "byte 408: a sample belongs to none of the file's events", false},
		{short.File(), "byte 256: a record of type 9 is too short", false},
		{plainFixture(t, "cpu.pprof")[:len(plainFixture(t, "cpu.pprof"))-1], "the file is cut short", false},
	} {
		_, err := tryRead(t, test.content)
		e, ok := errors.AsType[*profile.Error](err)
		if !ok || !strings.Contains(e.Error(), test.want) || e.Empty != test.empty || e.Cure == "" {
			t.Errorf("%.60q: got %#v, want %q", test.content, err, test.want)
		}
	}
}

func TestReadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	content := fixture(t, "forks.data")
	if _, err := profile.Read(ctx, strings.NewReader(content), int64(len(content))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
