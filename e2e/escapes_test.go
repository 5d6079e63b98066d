//go:build tools

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// markup would be a colour, a window title, a link, an icon, HTML and text that runs backwards.
const markup = "MARK\x1b[31m\x1b]0;t\x07\u009b1m`[a](command:x)$(zap)<b>\u202e\r"

// markedUpFolder builds and profiles a program with markup in its symbols, its paths and its source.
func markedUpFolder(t *testing.T) (root, source, binary, profile string) {
	root = filepath.Join(t.TempDir(), "d"+markup)
	source, binary, profile = filepath.Join(root, markup+".c"), filepath.Join(root, "app"+markup), filepath.Join(root, markup+".fdata")
	var literal strings.Builder
	text := strings.TrimSpace(markup) // a carriage return would end a line of C, and a field of fdata
	for _, b := range []byte(text) {
		fmt.Fprintf(&literal, `\%03o`, b)
	}
	program := strings.NewReplacer("NAME", literal.String(), "TEXT", text).Replace(`volatile int sink;
static inline void inlined(int) __asm__("i NAME");
void called(int) __asm__("c NAME"), lost(void) __asm__("l NAME");
static inline void inlined(int n) { sink += n; /* TEXT */ }
__attribute__((noinline)) void called(int n) {
	if (n % 3) inlined(n); /* TEXT */
	else lost();
}
int main(void) {
	for (int i = 0; i < 30; i++) called(i); /* TEXT */
}
#line 1 "absent NAME.c"
__attribute__((noinline)) void lost(void) { sink++; }
`)
	must(t, os.Mkdir(root, 0o700))
	toolchain.WriteFile(t, source, []byte(program))
	toolchain.Run(t, root, "clang", "-O2", "-g", "-w", "-fuse-ld=lld", "-Wl,--emit-relocs", source, "-o", "app")
	trace, err := truth.Record(t.Context(), filepath.Join(root, "app"))
	must(t, err)
	toolchain.WriteFile(t, filepath.Join(root, "preagg"), trace.Preaggregated())
	toolchain.Run(t, root, "perf2bolt", "app", "--pa", "-p", "preagg", "-o", profile)
	toolchain.Run(t, root, "llvm-bolt", "app", "-data", profile, "-enable-bat", "-o", "app.bolt")
	must(t, os.Rename(filepath.Join(root, "app"), binary))
	return root, source, binary, profile
}

func hasControls(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool {
		return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
	})
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	root, source, binary, profile := markedUpFolder(t)
	t.Run("terminal", func(t *testing.T) {
		var addresses []string
		for line := range strings.Lines(toolchain.Run(t, root, "nm", "--defined-only", binary)) {
			addresses = append(addresses, line[:16])
		}
		for _, args := range [][]string{
			{"report"}, {"report", "preagg"}, {"annotate", "--file", source}, {"diff", "--base", profile, "preagg"}, {"doctor"}, {"bat", "app.bolt"},
			append([]string{"lookup", "--binary", binary}, addresses...),
			{"report", source}, {"report", "--binary", source}, {"report", "--metric", markup}, {"annotate", "--file", "no" + markup},
			{"bat", binary}, {"lookup", "--binary", binary, markup}, {"doctor", source}, {markup}, {"report", "--" + markup},
		} {
			if out, _ := runHotlens(t, root, args...); hasControls(out) || !strings.Contains(out, "MARK") {
				t.Errorf("%q:\n%q", args, out)
			}
		}
	})
	t.Run("editor", func(t *testing.T) {
		e := startServer(t)
		e.OpenFolder(root, lsptest.Object{"diagnostics": true, "profiles": []string{filepath.Base(profile)}})
		var hovers []string
		for _, path := range []string{source, profile} {
			for line := range strings.Count(e.Open(path), "\n") {
				hovers = append(hovers, e.Hover(path, line+1, 3), e.Hover(path, line+1, 999))
			}
		}
		checkMarkdown(t, hovers)

		var doctor struct{ Text string }
		if e.Call("hotlens/doctor", nil, &doctor); hasControls(doctor.Text) || !strings.Contains(doctor.Text, "MARK") {
			t.Errorf("the doctor says %q", doctor.Text)
		}
		labels := []string{fmt.Sprint(e.Hints(source))}
		for _, lens := range e.Lenses(source) {
			labels = append(labels, lens.Title)
		}
		labels = append(labels, stringsIn(t, e.Try("textDocument/documentSymbol", lsptest.Document(profile)).Result)...)
		e.Configure(root, lsptest.Object{"profiles": []string{"no" + markup}})
		e.Await("window/showMessage", nil)
		for _, method := range []string{"window/showMessage", "$/progress", "textDocument/publishDiagnostics"} {
			for _, m := range e.Received(method) {
				labels = append(labels, stringsIn(t, m.Params)...)
			}
		}
		if all := strings.Join(labels, "\n"); hasControls(all) || strings.Contains(all, "](") || strings.Contains(all, "$(") || !strings.Contains(all, "MARK") {
			t.Errorf("titles and messages: %q", labels)
		}
	})
}

// checkMarkdown wants the markup in code spans only, and links to files only.
func checkMarkdown(t *testing.T, hovers []string) {
	t.Helper()
	quoted := regexp.MustCompile("`` .*? ``|`[^`\n]+`|\\[[\\w .:-]+\\]\\(file://[\\w/%.~-]+#L\\d+\\)")
	for _, hover := range hovers {
		if bare := quoted.ReplaceAllString(hover, ""); hasControls(hover) || strings.ContainsAny(bare, "`[]<$") || strings.Contains(bare, "MARK") {
			t.Errorf("a hover:\n%q\nwithout its code and links:\n%q", hover, bare)
		}
	}
	if all := strings.Join(hovers, ""); !strings.Contains(all, "c MARK") || !strings.Contains(all, "absent MARK") {
		t.Errorf("the hovers lack the symbols or the paths: %q", hovers)
	}
}

func stringsIn(t *testing.T, data []byte) (all []string) {
	t.Helper()
	for _, literal := range regexp.MustCompile(`"(\\.|[^"\\])*"`).FindAll(data, -1) {
		var s string
		must(t, json.Unmarshal(literal, &s))
		all = append(all, s)
	}
	return all
}
