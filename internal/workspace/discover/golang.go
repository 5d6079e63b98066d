package discover

import (
	"cmp"
	"go/version"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A goEnv is what the go command would say about where sources are, worked out without running it.
type goEnv struct {
	goroot   string
	modCache string
	main     []goModule        // the module that holds the root, if any
	nested   func() []goModule // those in the tree, which takes a walk
}

// A goModule is what matters of a go.mod file.
type goModule struct {
	dir, path string
	toolchain string            // the least version that builds it, such as "go1.26.0"
	replaced  map[string]string // module path to folder
	vendored  map[string]string // module path to version
}

// goSource finds a file by a name that -trimpath gave it, or by its place in another machine's module cache.
func (f *Finder) goSource(recorded string) (string, bool) {
	recorded, isCgo := strings.CutPrefix(recorded, "/_/") // a C compiler needs an absolute folder, so cgo makes one up
	if isCgo {
		recorded = strings.TrimPrefix(recorded, "GOROOT/src/")
	} else if extension := path.Ext(recorded); extension != ".go" && extension != ".s" {
		return "", false
	}
	if isAbs(recorded) {
		_, inCache, ok := strings.Cut(recorded, "/pkg/mod/")
		if !ok || isFile(from(f.root, recorded)) {
			return "", false
		}
		return firstFile(filepath.Join(f.golang().modCache, inCache))
	}
	env := f.golang()
	if found, ok := firstFile(inModules(env.main, recorded)...); ok {
		return found, true
	}
	if module, moduleVersion, rest, ok := splitModulePath(recorded); ok {
		if found, ok := firstFile(filepath.Join(env.modCache, escapeModule(module+"@"+moduleVersion), rest)); ok {
			return found, true
		}
	} else if found, ok := firstFile(filepath.Join(env.goroot, "src", recorded)); ok && env.goroot != "" && !isFile(filepath.Join(f.root, "src", recorded)) {
		return found, true
	}
	if isFile(from(f.root, recorded)) {
		return "", false
	}
	// Two checkouts of one module are a tie, which is for the search to report.
	found := slices.DeleteFunc(inModules(env.nested(), recorded), func(path string) bool { return !isFile(path) })
	slices.Sort(found)
	if len(slices.Compact(found)) == 1 {
		return found[0], true
	}
	return "", false
}

// inModules returns the places in modules where the file with a trimmed name may be.
func inModules(modules []goModule, recorded string) []string {
	var paths []string
	dependency, moduleVersion, inDependency, isDependency := splitModulePath(recorded)
	for _, m := range modules {
		switch rest, ok := strings.CutPrefix(recorded, m.path+"/"); {
		case ok && !isDependency:
			paths = append(paths, filepath.Join(m.dir, rest))
		case m.replaced[dependency] != "":
			paths = append(paths, filepath.Join(m.replaced[dependency], inDependency))
		case isDependency && m.vendored[dependency] == moduleVersion:
			paths = append(paths, filepath.Join(m.dir, "vendor", dependency, inDependency))
		}
	}
	return paths
}

// splitModulePath takes apart a name like "example.com/lib@v1.2.0/a/b.go".
func splitModulePath(recorded string) (module, moduleVersion, rest string, ok bool) {
	module, rest, hasVersion := strings.Cut(recorded, "@v")
	moduleVersion, rest, hasFile := strings.Cut(rest, "/")
	if !hasVersion || !hasFile || isAbs(recorded) {
		return "", "", "", false
	}
	return module, "v" + moduleVersion, rest, true
}

// escapeModule spells a name as the module cache does, for file systems that ignore case.
func escapeModule(name string) string {
	var escaped strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			escaped.WriteByte('!')
		}
		escaped.WriteRune(unicode.ToLower(r))
	}
	return escaped.String()
}

// recordedGoroots returns where the standard library was on the machines that built the batch.
func recordedGoroots(batch []*wanted) []string {
	var goroots []string
	for _, w := range batch {
		for _, always := range []string{"/src/runtime/proc.go", "/src/runtime/asm_amd64.s", "/src/runtime/asm_arm64.s"} {
			if goroot, ok := strings.CutSuffix(w.recorded, always); ok && !slices.Contains(goroots, goroot) {
				goroots = append(goroots, goroot)
			}
		}
	}
	return goroots
}

func (f *Finder) readGoEnv() *goEnv {
	gopath, _, _ := strings.Cut(cmp.Or(goSetting("GOPATH"), userDir("GOPATH", "go")), string(filepath.ListSeparator))
	env := &goEnv{modCache: cmp.Or(goSetting("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod")), goroot: installedGoroot()}
	for _, dir := range fspath.Ancestors(f.root) {
		if m := readGoModule(dir); m.path != "" {
			env.main = []goModule{m}
			env.switchToolchain(m.toolchain)
			break
		}
	}
	env.nested = sync.OnceValue(func() (modules []goModule) {
		for _, file := range f.named()["go.mod"] {
			if m := readGoModule(filepath.Dir(file.path)); m.path != "" {
				modules = append(modules, m)
			}
		}
		return modules
	})
	return env
}

// switchToolchain takes a downloaded toolchain in place of one that is too old, as the go command does.
func (env *goEnv) switchToolchain(least string) {
	installed := ""
	if lines := fields(filepath.Join(env.goroot, "VERSION")); len(lines) > 0 {
		installed = lines[0][0]
	}
	downloaded := filepath.Join(env.modCache, "golang.org", "toolchain@v0.0.1-"+least+"."+runtime.GOOS+"-"+runtime.GOARCH)
	if version.Compare(installed, least) < 0 && isFile(filepath.Join(downloaded, "VERSION")) {
		env.goroot = downloaded
	}
}

// goSetting returns a variable from the environment, or as "go env -w" stored it.
func goSetting(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	config, _ := os.UserConfigDir()
	for _, line := range fields(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env"))) {
		if value, ok := strings.CutPrefix(strings.Join(line, " "), name+"="); ok {
			return value
		}
	}
	return ""
}

func installedGoroot() string {
	dirs := []string{goSetting("GOROOT")}
	if program, err := exec.LookPath("go"); err == nil {
		dirs = append(dirs, filepath.Dir(filepath.Dir(fspath.Real(program))))
	}
	for _, dir := range append(dirs, "/usr/local/go", "/usr/lib/go", "/usr/lib/golang") {
		if dir != "" && isFile(filepath.Join(dir, "src", "runtime", "proc.go")) {
			return dir
		}
	}
	return ""
}

func readGoModule(dir string) goModule {
	m := goModule{dir: dir, replaced: map[string]string{}, vendored: map[string]string{}}
	for _, line := range fields(filepath.Join(dir, "go.mod")) {
		if line[0] == "replace" {
			line = line[1:]
		}
		switch last := len(line) - 1; {
		case last < 1:
		case line[0] == "module":
			m.path = strings.Trim(line[1], `"`)
		case line[0] == "go" || line[0] == "toolchain":
			if v := "go" + strings.TrimPrefix(line[1], "go"); version.Compare(v, m.toolchain) > 0 {
				m.toolchain = v
			}
		case line[last-1] == "=>": // Only a folder comes without a version.
			m.replaced[line[0]] = from(dir, strings.Trim(line[last], `"`))
		}
	}
	for _, line := range fields(filepath.Join(dir, "vendor", "modules.txt")) {
		if len(line) >= 3 && line[0] == "#" {
			m.vendored[line[1]] = line[2]
		}
	}
	return m
}

// fields returns the words of each line of a file that has any, without // comments.
func fields(path string) [][]string {
	content, _ := regular.ReadFile(path, linemap.MaxSize)
	var lines [][]string
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		line, _, _ = strings.Cut(line, "//")
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines
}
