package toolchain

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A Program is a build of one of the test programs. Each takes a number of
// rounds as its argument, and has paths that run only past 50 of them.
type Program struct {
	Compiler string   // clang or gcc for the C program, clang++ or g++ for the C++ one
	Flags    []string // added to -O2 -g and what BOLT needs
}

// A Workshop builds each thing once, for all the tests of a package. They must
// not change what it returns.
type Workshop struct {
	dir   string
	mu    sync.Mutex
	built map[string]func() (string, error)
}

// NewWorkshop returns a workshop in a temporary folder, which Close removes.
func NewWorkshop() (*Workshop, error) {
	dir, err := os.MkdirTemp("", "hotlens-workshop")
	if err != nil {
		return nil, err
	}
	return &Workshop{dir: dir, built: map[string]func() (string, error){}}, nil
}

// Close removes all that was built.
func (w *Workshop) Close() error {
	return os.RemoveAll(w.dir)
}

// Hotlens returns the path of the hotlens binary, built from this checkout.
func (w *Workshop) Hotlens(t testing.TB) string {
	t.Helper()
	name := "hotlens"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return w.once(t, "hotlens", name, func(path string) error {
		root := Root(t)
		const files = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
		sources, err := Output(Command(t.Context(), root, "go", "list", "-deps", "-f", files, "."))
		if err != nil {
			return err
		}
		// go test reuses a result until a file that the test itself looked at changes.
		for source := range strings.Lines(string(sources)) {
			if _, err := os.Stat(strings.TrimSpace(source)); err != nil {
				return err
			}
		}
		_, err = Output(Command(t.Context(), root, "go", "build", "-o", path, "."))
		return err
	})
}

// Program returns the path of a test program, built from testdata/programs.
func (w *Workshop) Program(t testing.TB, p Program) string {
	t.Helper()
	language, extension := "c", ".c"
	if strings.HasSuffix(p.Compiler, "++") {
		language, extension = "cxx", ".cpp"
	}
	flags := []string{"-O2", "-g", "-Wl,--emit-relocs,--build-id=sha1"}
	if strings.HasPrefix(p.Compiler, "clang") {
		flags = append(flags, "-fuse-ld=lld")
	}
	flags = append(flags, p.Flags...)
	return w.once(t, p.Compiler+" "+strings.Join(flags, " "), "app", func(path string) error {
		dir := filepath.Join(Root(t), "testdata", "programs", language)
		sources, err := filesEnding(dir, extension)
		if err != nil {
			return err
		}
		_, err = Output(Command(t.Context(), dir, p.Compiler, slices.Concat(flags, sources, []string{"-o", path})...))
		return err
	})
}

// once returns the path of a file called name, which the first caller with this key builds.
func (w *Workshop) once(t testing.TB, key, name string, build func(path string) error) string {
	t.Helper()
	w.mu.Lock()
	result, ok := w.built[key]
	if !ok {
		path := filepath.Join(w.dir, strconv.Itoa(len(w.built)), name)
		result = sync.OnceValues(func() (string, error) {
			if err := os.Mkdir(filepath.Dir(path), 0o777); err != nil {
				return "", err
			}
			return path, build(path)
		})
		w.built[key] = result
	}
	w.mu.Unlock()
	path, err := result()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// filesEnding returns the files under dir that have the extension, relative to it.
func filesEnding(dir, extension string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == extension {
			names = append(names, name)
		}
		return err
	})
	return names, err
}
