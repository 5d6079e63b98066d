package config

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const everySetting = `# What to show.
profiles = ["build/*.fdata", "perf.data"]
binaries = "build/app"
metric = "cycles"
baseline = "previous"
inlayHints = false
diagnostics = true

[sourceMap]
"/ci/src" = "src"
`

func everyValue() Settings {
	return Settings{
		Profiles: []string{"build/*.fdata", "perf.data"}, Binaries: []string{"build/app"},
		Metric: "cycles", Baseline: PreviousProfile, InlayHints: new(false), Diagnostics: new(true),
		SourceMap: map[string]string{"/ci/src": "src"},
	}
}

func read(t *testing.T, content string) (Settings, []problem.Problem, error) {
	t.Helper()
	root := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(root, FileName), content)
	return Read(root)
}

func TestReadAsPeopleSaveIt(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(everySetting)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	for name, content := range map[string]string{
		"clean":           everySetting,
		"BOM":             "\uFEFF" + everySetting,
		"CRLF":            strings.ReplaceAll(everySetting, "\n", "\r\n"),
		"spaces":          strings.ReplaceAll(everySetting, "\n", " \t\n\n"),
		"no last newline": strings.TrimSpace(everySetting),
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
	} {
		got, warnings, err := read(t, content)
		if diff := cmp.Diff(everyValue(), got); diff != "" || warnings != nil || err != nil {
			t.Errorf("%s: %v, %v\n%s", name, warnings, err, diff)
		}
	}
}

func TestReadWithoutFile(t *testing.T) {
	if got, warnings, err := Read(t.TempDir()); !cmp.Equal(got, Settings{}) || warnings != nil || err != nil {
		t.Errorf("got %v, %v, %v", got, warnings, err)
	}
}

func TestBadSettingCostsOnlyItself(t *testing.T) {
	for line, want := range map[string]string{
		`profile = "a"`:                       `unknown setting "profile"; did you mean "profiles"?`,
		`binary = "a"`:                        `did you mean "binaries"?`,
		`INLAY_HINTS = true`:                  `did you mean "inlayHints"?`,
		"[source-map]\na = 'b'":               `did you mean "sourceMap"?`,
		`perf = "/bin/sh"`:                    `unknown setting "perf"; the nearest is`,
		`inlayHints = "yes"`:                  "takes true or false",
		`profiles = [3]`:                      "takes text",
		`sourceMap = "a=b"`:                   "takes a table",
		`sourceMap.a.b = "c"`:                 `no path for "a"`,
		"[sourceMap]\nbaseline = 'b'":         "baseline stands inside [sourceMap]",
		`profiles = [" HTTP://example.com"]`:  "another machine",
		`baseline = "https://example.com/p"`:  "another machine",
		`binaries = '\\server\share\app'`:     "another machine",
		`sourceMap = {a = "//server/share"}`:  "another machine",
		`debuginfod = "https://example.com/"`: "cannot be turned on",
	} {
		got, warnings, err := read(t, "metric = 'cycles'\r\n\r\n"+line)
		if !cmp.Equal(got, Settings{Metric: "cycles"}) || err != nil || len(warnings) != 1 {
			t.Errorf("%s: got %+v, %v, %v", line, got, warnings, err)
		} else if w := warnings[0]; !strings.Contains(w.Message, FileName+":3: ") || !strings.Contains(w.Message, want) || w.Cure == "" {
			t.Errorf("%s: warning %#v, want line 3 and %q", line, w, want)
		}
	}
}

func TestUnreadableFile(t *testing.T) {
	for content, want := range map[string]string{
		"\nmetric = cycles":                         ":2:10: ",
		"metric = 'a'\n\nmetric = 'b'":              ":3:1: ",
		"m\x00e\x00":                                "not UTF-8",
		strings.Repeat("#", maxFileSize+1):          "larger than the limit",
		"a = " + strings.Repeat("[", maxFileSize-4): ":1:",
	} {
		_, _, err := read(t, content)
		if p, ok := errors.AsType[problem.Problem](err); !ok || !strings.Contains(p.Message, want) || !strings.Contains(p.Message, FileName) {
			t.Errorf("%.30q: error %v, want %q", content, err, want)
		}
	}
}

func TestFromJSON(t *testing.T) {
	const all = `{"profiles": ["build/*.fdata", "perf.data"], "binaries": "build/app", "metric": "cycles", "baseline": "previous",
		"inlayHints": false, "diagnostics": true, "sourceMap": {"/ci/src": "src"}, "trace": {"server": "off"}, "path": "hotlens"}`
	for _, test := range []struct {
		raw     string
		want    Settings
		warning string
	}{
		{raw: all, want: everyValue()},
		{raw: `{"hotlens": ` + all + `}`, want: everyValue()},
		{raw: `{"profiles": "http://localhost/p", "debuginfod": ["http://localhost"]}`,
			want: Settings{Profiles: []string{"http://localhost/p"}, Debuginfod: []string{"http://localhost"}}},
		{raw: `{"profiles": [], "binaries": [""], "sourceMap": [], "metric": "", "baseline": null, "inlayHints": null}`},
		{raw: ``}, {raw: `null`}, {raw: `[]`}, {raw: `{"hotlens": null}`},
		{raw: `{"metrc": "cycles"}`, warning: `did you mean "metric"?`},
		{raw: `{"diagnostics": 1}`, warning: "true or false"},
		{raw: `"cycles"`, warning: "not a JSON object"},
		{raw: `{`, warning: "not a JSON object"},
	} {
		got, warnings := FromJSON([]byte(test.raw))
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s:\n%s", test.raw, diff)
		}
		if (test.warning == "") != (warnings == nil) || warnings != nil && !strings.Contains(warnings[0].Message, test.warning) {
			t.Errorf("%s: warnings %v, want %q", test.raw, warnings, test.warning)
		}
	}
}

func TestOver(t *testing.T) {
	if diff := cmp.Diff(everyValue(), Settings{}.Over(everyValue())); diff != "" {
		t.Error(diff)
	}
	own := Settings{Profiles: []string{"mine"}, Diagnostics: new(false), SourceMap: map[string]string{"/ci/src": "here", "/b": "b"}}
	want := everyValue()
	want.Profiles, want.Diagnostics, want.SourceMap = own.Profiles, own.Diagnostics, own.SourceMap
	if diff := cmp.Diff(want, own.Over(everyValue())); diff != "" {
		t.Error(diff)
	}
}

func FuzzFileNamesNoURL(f *testing.F) {
	f.Add([]byte(everySetting))
	f.Add([]byte("profiles = 'http://a'\n[[debuginfod]]\n'' = 1"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _, _ := fromTOML(FileName, data)
		if s.Debuginfod != nil || strings.Contains(strings.Join(append(s.Profiles, s.Baseline), " "), "://") {
			t.Errorf("got %+v", s)
		}
	})
}

func TestFilterMayHoldAURL(t *testing.T) {
	s, warnings, err := fromTOML(FileName, []byte(`label = "url=http://shop/cart"`))
	if err != nil || len(warnings) > 0 || len(s.View.Label) != 1 || s.View.Label[0] != "url=http://shop/cart" {
		t.Errorf("got %+v, %v, %v", s.View, warnings, err)
	}
}
