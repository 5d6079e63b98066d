package cli

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hotlens/hotlens/internal/testkit/truth"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hotlens": func() { os.Exit(Main()) }})
}

func TestScripts(t *testing.T) {
	module, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("MODULE", module)
			env.Setenv("SIEVE", filepath.Join(module, "testdata", "sieve"))
			env.Setenv("HOTLENS_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"copydir": copyDir, "truncate": truncate, "replace": replace, "status": status, "truth": checkTruth,
		},
	})
}

// copydir FROM TO
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(args[0])))
}

// truncate FILE SIZE
func truncate(ts *testscript.TestScript, _ bool, args []string) {
	size, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	ts.Check(os.Truncate(ts.MkAbs(args[0]), size))
}

// replace FILE OLD NEW, where NEW may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	replacement, err := strconv.Unquote(`"` + args[2] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, args[1], replacement)), 0o666))
}

// status N ARG... runs hotlens, which must fail with that status and print no result.
func status(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("hotlens", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if result := ts.ReadFile("stdout"); result != "" {
		ts.Fatalf("a failure printed %q", result)
	}
}

// truth FIELD RUN DIR checks that a field of the lines in standard output holds
// the true counts of a run of the sieve, whose sources are in DIR.
func checkTruth(ts *testscript.TestScript, _ bool, args []string) {
	want, err := truth.ReadCounts(filepath.Join(ts.Getenv("SIEVE"), "truth", args[1]), ts.MkAbs(args[2]))
	ts.Check(err)
	var result struct{ Lines []map[string]any }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	got := map[truth.Line]uint64{}
	for _, l := range result.Lines {
		if count, _ := l[args[0]].(float64); count > 0 && l["derived"] == nil {
			got[truth.Line{Path: l["path"].(string), Number: int(l["line"].(float64))}] = uint64(count)
		}
	}
	if diff := cmp.Diff(want.Lines, got); diff != "" {
		ts.Fatalf("(-truth +got):\n%s", diff)
	}
}
