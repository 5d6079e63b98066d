//go:build tools

package workspace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/watch"
)

// A project is a small program that real tools build and profile. Each of its lines ends in a
// comment with a number of its own, so a count can be traced to the statement that earned it.
type project struct {
	*testing.T
	root     string
	compiler string // gcc, clang or go
	flags    []string
	random   *rand.Rand
	numbered int

	compiled map[string]sourceTexts // by unit: what its object file was made from
	linked   map[string]sourceTexts // the same for the binary
}

// sourceTexts are the lines of some files, by name.
type sourceTexts map[string][]string

// weights are the truth about a profile: the weight of each statement.
type weights map[string]uint64

const (
	cFunction  = "%s void %s(long n) {\n  for (long i = 0; i < n; i++) {\n    sink += i * 3;\n    sink ^= sink / (i + 5);\n  }\n}\n"
	goFunction = "func %s(n int) {\n\tfor i := range n {\n\t\tsink = make([]byte, i+30)\n\t\tsink = make([]byte, i+500)\n\t}\n}\n"
	goMain     = `package main
import ("os"; "runtime"; "runtime/pprof")
var sink []byte
func main() {
	runtime.MemProfileRate = 1
	first(40)
	second(30)
	runtime.MemProfileRate = 0
	runtime.GC()
	f, _ := os.Create("run.pprof")
	pprof.Lookup("allocs").WriteTo(f, 0)
}
`
)

func newProject(t *testing.T, compiler string, seed uint64, flags ...string) *project {
	p := &project{T: t, root: t.TempDir(), compiler: compiler, flags: flags, random: rand.New(rand.NewPCG(seed, 0)), compiled: map[string]sourceTexts{}}
	for i, flag := range flags {
		flags[i] = strings.ReplaceAll(flag, "ROOT", p.root)
	}
	files := map[string]string{
		"h.h":    "extern volatile unsigned long sink;\n" + fmt.Sprintf(cFunction, "static inline", "shared"),
		"a.c":    "#include \"h.h\"\n" + fmt.Sprintf(cFunction, "__attribute__((noinline))", "first") + "void second(long n) {\n  shared(n);\n}\n",
		"main.c": "#include \"h.h\"\nvolatile unsigned long sink;\nvoid first(long), second(long);\nint main(void) {\n  first(400000);\n  second(400000);\n  shared(400000);\n}\n",
	}
	if compiler == "go" {
		files = map[string]string{"main.go": goMain, "a.go": "package main\n" + fmt.Sprintf(goFunction, "first") + fmt.Sprintf(goFunction, "second")}
		toolchain.WriteFile(t, p.path("go.mod"), "module example.com/m\ngo 1.22\n")
	}
	for _, name := range p.sources() {
		p.write(name, p.number(files[name]))
	}
	p.git("init", "-q")
	p.commit()
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.root, name) }

func (p *project) sources() []string {
	if p.compiler == "go" {
		return []string{"a.go", "main.go"}
	}
	return []string{"a.c", "main.c", "h.h"}
}

func (p *project) units() []string { return p.sources()[:2] }

func (p *project) profile() string {
	if p.compiler == "go" {
		return "run.pprof"
	}
	return "perf.data"
}

func (p *project) number(text string) (lines []string) {
	for line := range strings.Lines(text) {
		p.numbered++
		lines = append(lines, fmt.Sprintf("%s // #%d", strings.TrimSuffix(line, "\n"), p.numbered))
	}
	return lines
}

func (p *project) read(name string) []string {
	return strings.Split(strings.TrimSuffix(string(toolchain.ReadFile(p, p.path(name))), "\n"), "\n")
}

func (p *project) write(name string, lines []string) {
	watch.Mark() // so that the file is newer than what came before
	toolchain.WriteFile(p, p.path(name), strings.Join(lines, "\n")+"\n")
}

func (p *project) run(tool string, args ...string) string {
	p.Helper()
	return toolchain.Run(p, p.root, tool, args...)
}

func (p *project) git(args ...string) string {
	p.Helper()
	return p.run("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
}

func (p *project) commit() {
	p.git("add", "--", "*."+map[bool]string{true: "go", false: "[ch]"}[p.compiler == "go"])
	if p.compiler == "go" {
		p.git("add", "go.mod")
	}
	p.git("commit", "-q", "--allow-empty", "-m", "Change")
}

// build compiles some units and links. The go command always compiles all.
func (p *project) build(units ...string) {
	now := sourceTexts{}
	for _, name := range p.sources() {
		now[name] = p.read(name)
	}
	if p.compiler == "go" {
		p.run("go", slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-w"}, p.flags, []string{"-o", "app", "."})...)
		p.linked = map[string]sourceTexts{"": now}
		return
	}
	for _, unit := range units {
		p.run(p.compiler, slices.Concat([]string{"-O2", "-g", "-c", unit}, p.flags)...)
		p.compiled[unit] = now
	}
	p.run("gcc", "-no-pie", "a.o", "main.o", "-o", "app")
	p.linked = maps.Clone(p.compiled)
}

// statement returns what a line is known by. Only a checksum can tell a changed constant.
func (p *project) statement(line string) string {
	code, comment, _ := strings.Cut(line, " // #")
	number, _, _ := strings.Cut(comment, " ")
	if p.compiler == "clang" {
		return number + ": " + code
	}
	return number
}

// record profiles the binary, and returns the truth as perf and llvm-symbolizer, or pprof, tell it.
func (p *project) record() weights {
	truth := weights{}
	add := func(unit, path string, line int, weight uint64) {
		if lines := p.linked[unit][filepath.Base(path)]; line > 0 && line <= len(lines) {
			truth[p.statement(lines[line-1])] += weight
		}
	}
	if p.compiler == "go" {
		p.run(p.path("app"))
		parsed, err := pprof.ParseData(toolchain.ReadFile(p, p.path(p.profile())))
		if err != nil {
			p.Fatal(err)
		}
		for _, s := range parsed.Sample {
			leaf := s.Location[0].Line[0]
			if strings.HasPrefix(leaf.Function.Name, "main.") {
				add("", leaf.Function.Filename, int(leaf.Line), uint64(s.Value[1]))
			}
		}
		return truth
	}
	const period = 50_000
	p.perf("record", "-q", "-o", p.profile(), "--no-bpf-event", "-N", "-e", "cpu-clock:u", "-c", strconv.Itoa(period), "./app")
	samples := map[string]uint64{}
	for line := range strings.Lines(p.perf("script", "-i", p.profile(), "-F", "ip,dso")) {
		if fields := strings.Fields(line); strings.HasSuffix(fields[1], "/app)") {
			samples["0x"+fields[0]] += period
		}
	}
	var answers []struct {
		Address string
		Symbol  []struct {
			FileName string
			Line     int
		}
	}
	output := p.run("llvm-symbolizer", append([]string{"--output-style=JSON", "-e", "app"}, slices.Collect(maps.Keys(samples))...)...)
	if err := json.NewDecoder(bytes.NewBufferString(output)).Decode(&answers); err != nil {
		p.Fatal(err)
	}
	for _, a := range answers {
		add(filepath.Base(a.Symbol[len(a.Symbol)-1].FileName), a.Symbol[0].FileName, a.Symbol[0].Line, samples[a.Address])
	}
	return truth
}

func (p *project) perf(args ...string) string {
	p.Helper()
	return p.run("perf", append([]string{"--buildid-dir", p.TempDir()}, args...)...)
}

// current returns the weight that a snapshot shows as current on each statement of the files in dir, as they are now.
func (p *project) current(s *Snapshot, dir string) weights {
	shown := weights{}
	if s.Heat == nil {
		return shown
	}
	texts := map[string]*linemap.Text{}
	for _, name := range p.sources() {
		path := filepath.Join(dir, name)
		texts[path] = linemap.New(string(toolchain.ReadFile(p, path)))
	}
	followed := s.Heat.Follow(func(f *heat.File) *linemap.Text { return cmp.Or(texts[f.Path], f.Source) })
	for path, text := range texts {
		if file := followed.Files[path]; file != nil {
			for _, line := range file.Lines {
				if !line.Stale && line.Weight > 0 {
					shown[p.statement(text.Line(line.Line))] += line.Weight
				}
			}
		}
	}
	return shown
}

func (w weights) total() (sum uint64) {
	for _, weight := range w {
		sum += weight
	}
	return sum
}

// edit makes one random change to a source file, and says which.
func (p *project) edit() string {
	name := p.sources()[p.random.IntN(len(p.sources()))]
	if p.compiler == "go" {
		name = "a.go"
	}
	lines := p.read(name)
	pick := func(suits func(string) bool) int {
		var suitable []int
		for i, line := range lines {
			if suits(line) {
				suitable = append(suitable, i)
			}
		}
		if len(suitable) == 0 {
			return -1
		}
		return suitable[p.random.IntN(len(suitable))]
	}
	isStatement := func(line string) bool {
		return strings.HasPrefix(line, "    sink") || strings.HasPrefix(line, "\t\tsink")
	}
	at, kind := pick(isStatement), []string{"function", "statement", "deletion", "constant", "comment", "blank"}[p.random.IntN(6)]
	statement, function := fmt.Sprintf("    sink -= i %% %d;\n", p.numbered), fmt.Sprintf(cFunction, "static inline", fmt.Sprint("unused", p.numbered))
	if p.compiler == "go" {
		statement, function = fmt.Sprintf("\t\tsink = make([]byte, i+%d)\n", p.numbered), fmt.Sprintf(goFunction, fmt.Sprint("unused", p.numbered))
	}
	switch {
	case kind == "function" || at < 0:
		kind, at = "function", pick(func(line string) bool { return strings.Contains(line, ") { //") && line[0] != ' ' && line[0] != '\t' })
		lines = slices.Insert(lines, at, p.number(function)...)
	case kind == "deletion" && isStatement(lines[at+1]):
		lines = slices.Delete(lines, at, at+1)
	case kind == "constant":
		lines[at] = strings.NewReplacer("; //", " + 1; //", ") //", "+16) //").Replace(lines[at])
	case kind == "comment":
		lines[at] += " checked"
	case kind == "blank":
		lines = slices.Insert(lines, at, "")
	default:
		kind, lines = "statement", slices.Insert(lines, at, p.number(statement)...)
	}
	p.write(name, lines)
	return fmt.Sprintf("%s at %s:%d", kind, name, at+1)
}

// copyFile copies as cp and scp do: the copy is a new file, with the time of now.
func (p *project) copyFile(from, to string) {
	p.Helper()
	content := toolchain.ReadFile(p, from)
	watch.Mark()
	if err := errors.Join(os.WriteFile(to+".new", content, 0o700), os.Rename(to+".new", to)); err != nil {
		p.Fatal(err)
	}
}

func (p *project) setTime(path string, t time.Time) {
	p.Helper()
	if err := os.Chtimes(path, t, t); err != nil {
		p.Fatal(err)
	}
}
