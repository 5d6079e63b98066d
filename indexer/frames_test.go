package indexer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const casesDir = "testdata/debug/cases"

// A frame is one level of a reference tool's answer. In a golden file each
// address has a line: the address, then its frames, innermost first.
type frame struct {
	Symbol   string
	Position string // path:line:column:discriminator
	Declared string // path:line
}

// unknown stands for the part of a field that the reference tool does not tell.
const unknown = "?"

type answer struct {
	address indexer.Address
	frames  []frame
}

func (a answer) String() string {
	fields := []string{fmt.Sprintf("%#x", a.address)}
	for _, f := range a.frames {
		fields = append(fields, f.Symbol+" "+f.Position+" "+f.Declared)
	}
	return strings.Join(fields, "\t")
}

func readGolden(t testing.TB, name string) []answer {
	t.Helper()
	var answers []answer
	for line := range strings.Lines(string(toolchain.ReadFile(t, filepath.Join(casesDir, name, "frames.txt")))) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		address, err := strconv.ParseUint(fields[0], 0, 64)
		if err != nil {
			t.Fatal(err)
		}
		a := answer{address: indexer.Address(address)}
		for _, field := range fields[1:] {
			parts := strings.Split(field, " ")
			a.frames = append(a.frames, frame{parts[0], parts[1], parts[2]})
		}
		answers = append(answers, a)
	}
	return answers
}

func addressesOf(answers []answer) []indexer.Address {
	var addresses []indexer.Address
	for _, a := range answers {
		addresses = append(addresses, a.address)
	}
	return addresses
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// openApp opens the binary in a case's folder, with its debug file if it has one.
func openApp(t testing.TB, dir string, o indexer.Options) *indexer.Binary {
	t.Helper()
	if debug := filepath.Join(dir, "app.debug"); exists(debug) {
		o.DebugFile = debug
	}
	b, err := indexer.Open(filepath.Join(dir, "app"), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

func openCase(t testing.TB, name string) *indexer.Binary {
	t.Helper()
	return openApp(t, filepath.Join(casesDir, name), indexer.Options{})
}

func copyCase(t testing.TB, name string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(casesDir, name))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func locate(t testing.TB, b *indexer.Binary, addresses []indexer.Address) *indexer.Locations {
	t.Helper()
	locations, err := b.Locate(t.Context(), addresses, nil)
	if err != nil {
		t.Fatal(err)
	}
	return locations
}

func positionText(path string, line, column, discriminator uint32) string {
	if line == 0 {
		return "-"
	}
	return fmt.Sprintf("%s:%d:%d:%d", path, line, column, discriminator)
}

func declarationText(path string, line uint32) string {
	if line == 0 {
		return "-"
	}
	return fmt.Sprintf("%s:%d", path, line)
}

func pathOf(f *indexer.File) string {
	if f == nil {
		return ""
	}
	return f.Path
}

func framesOf(l indexer.Location) []frame {
	var frames []frame
	for p, s := l.Position, l.Scope; ; p, s = s.Call, s.Parent {
		f := frame{"-", positionText(pathOf(p.File), p.Line, p.Column, p.Discriminator), "-"}
		if s != nil {
			f.Symbol, f.Declared = s.Function.Symbol, declarationText(pathOf(s.Function.File), s.Function.Line)
		}
		if frames = append(frames, f); s == nil || s.Parent == nil {
			return frames
		}
	}
}

// agrees compares our frames with a reference tool's, which names the outermost one from the symbol table.
func agrees(symbols *indexer.Symbols, got []frame, want answer) bool {
	if len(got) != len(want.frames) {
		return false
	}
	for i, w := range want.frames {
		g := got[i]
		if i == len(got)-1 && w.Symbol != unknown {
			if !isNameAt(symbols, want.address, w.Symbol) || g.Symbol != "-" && !resembles(symbols, want.address, g.Symbol) {
				return false
			}
			g.Symbol = w.Symbol
		}
		if !matches(g.Symbol, w.Symbol) || !matches(g.Position, w.Position) || !matches(g.Declared, w.Declared) {
			return false
		}
	}
	return true
}

func matches(got, want string) bool {
	before, after, open := strings.Cut(want, unknown)
	return got == want || open && strings.HasPrefix(got, before) && strings.HasSuffix(got, after)
}

// isNameAt reports whether a symbol of that name starts where the
// function that holds the address does, or is a label in it that covers the address.
func isNameAt(symbols *indexer.Symbols, address indexer.Address, name string) bool {
	holder := symbols.At(address)
	if holder == nil {
		return name == "-"
	}
	return slices.ContainsFunc(symbols.Named(name), func(s *indexer.Symbol) bool {
		return s.Address == holder.Address || s.Address > holder.Address && uint64(address-s.Address) < s.Size
	})
}

// variants matches what tells the symbols of one C++ constructor or destructor apart.
var variants = regexp.MustCompile(`[CD][0-4]`)

// resembles reports whether a function's name in DWARF is part of a symbol at the address, as f is of f.cold.
func resembles(symbols *indexer.Symbols, address indexer.Address, name string) bool {
	holder := symbols.At(address)
	return holder == nil || name != "" && slices.ContainsFunc(symbols.Aliases(holder), func(s *indexer.Symbol) bool {
		plain, _, _ := strings.Cut(strings.ReplaceAll(name, "·", "."), "<") // Go spells symbols with dots
		return strings.Contains(variants.ReplaceAllString(s.Name, ""), variants.ReplaceAllString(name, "")) ||
			strings.Contains(symname.Demangle(s.Name), plain)
	})
}

func checkFrames(t *testing.T, b *indexer.Binary, want []answer) {
	t.Helper()
	if len(want) == 0 {
		t.Fatal("there are no answers to compare with")
	}
	locations := locate(t, b, addressesOf(want))
	for _, err := range locations.Unreadable {
		t.Error(err)
	}
	wrong := 0
	for i, w := range want {
		if got := framesOf(locations.Of[i]); !agrees(b.Symbols(), got, w) {
			if wrong++; wrong <= 3 {
				t.Errorf("in %+v\n got %v\nwant %v", b.Symbols().At(w.address), answer{w.address, got}, w)
			}
		}
	}
	if wrong > 0 {
		t.Errorf("%d of %d instructions differ", wrong, len(want))
	}
}

func caseNames(t testing.TB) []string {
	t.Helper()
	entries, err := os.ReadDir(casesDir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func TestFramesAreThoseOfTheReferenceTools(t *testing.T) {
	for _, name := range caseNames(t) {
		t.Run(name, func(t *testing.T) { checkFrames(t, openCase(t, name), readGolden(t, name)) })
	}
}
