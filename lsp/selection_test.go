package lsp_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A chosenFolder is the part of a folder's status that tells of its selection.
type chosenFolder struct {
	URI, State string
	Selection  json.RawMessage
	Summary    struct{ Title, Warning, Tooltip string }
}

func choose(e *lsptest.Editor, path string, choices object) chosenFolder {
	var status struct{ Folders []chosenFolder }
	e.Call("hotlens/select", object{"folder": lsptest.URI(path), "selection": choices}, &status)
	return status.Folders[0]
}

func TestChoosingWhatIsLoadedStartsNoLoad(t *testing.T) {
	t.Parallel()
	p, e := newProject(t), connect(t)
	toolchain.WriteFile(t, filepath.Join(p.root, ".hotlens.toml"), "profiles = 'second-instr.fdata'\nbaseline = 'instr.fdata'")
	e.OpenFolder(p.root, nil)
	e.Forget()

	f := choose(e, p.main, object{"baseline": ""})
	equal(t, "the selection", string(f.Selection), `{"baseline":""}`)
	contains(t, f.Summary.Title, "second-instr.fdata · ")
	equal(t, "the hint without a baseline", e.Hints(p.main)[28], "3.0K")

	f = choose(e, p.root, object{"baseline": "instr.fdata", "metric": "executions"})
	contains(t, f.Summary.Title, "second-instr.fdata vs instr.fdata · total +")
	equal(t, "the hint with the baseline", e.Hints(p.main)[28], "3.0K +200.0%")
	equal(t, "the state", f.State, "ready")
	for _, m := range e.Received("$/progress") {
		t.Errorf("a load began: %s", m.Params)
	}

	choose(e, p.root, object{"baseline": "", "metric": nil})
	f = choose(e, p.root, object{"profiles": []string{"instr.fdata"}})
	equal(t, "the selection", string(f.Selection), `{"profiles":["instr.fdata"],"baseline":""}`)
	equal(t, "baselines after another load", len(e.AwaitLoad(loadedFrom("instr.fdata")).Baseline), 0)
	choose(e, p.root, object{"baseline": "previous"})
	equal(t, "the hint against the previous profile", e.Hints(p.main)[28], "1.0K −66.7%")
}

func TestSavedSelectionHoldsFromTheFirstLoad(t *testing.T) {
	t.Parallel()
	p, e := newProject(t), connect(t)
	e.Initialize(object{"rootUri": lsptest.URI(p.root), "initializationOptions": object{
		"profiles": "branch.fdata", "baseline": "branch.fdata",
		"selections": []object{{"folder": lsptest.URI(p.root), "selection": object{"profiles": []string{"second-branch.fdata"}, "baseline": ""}}},
	}})
	f := e.AwaitLoad(func(lsptest.Folder) bool { return true })
	equal(t, "baselines and warnings", len(f.Baseline)+len(f.Warnings), 0)
	equal(t, "the chosen profile's count", e.Hints(p.main)[28], "3.0K")
	if r := e.Try("hotlens/select", object{"selection": object{"profiles": 7}}); r.Error == nil {
		t.Error("a number was taken for a profile")
	}
}

func TestSettingsFileMarksTheRootBeforeARepository(t *testing.T) {
	t.Parallel()
	p, e := newProject(t), connect(t)
	toolchain.WriteFile(t, filepath.Join(p.root, ".hotlens.toml"), `profiles = "branch.fdata"`)
	if err := os.Mkdir(filepath.Join(p.root, "src", ".git"), 0o777); err != nil {
		t.Fatal(err)
	}
	e.Initialize(object{"rootUri": nil})
	e.Open(p.main)
	equal(t, "the root", lsptest.PathOf(e.AwaitLoad(func(lsptest.Folder) bool { return true }).URI), p.root)
}

func TestTextIsFinished(t *testing.T) {
	e, p := open(t)
	text := e.Open(p.main)
	e.Replace(p.main, 28, 29, strings.Split(text, "\n")[27]+" x++;\n")
	var file struct{ Lines []struct{ Display string } }
	e.Call("hotlens/heat", lsptest.Document(p.main), &file)
	var column []string
	for _, l := range file.Lines {
		column = append(column, l.Display)
	}
	contains(t, strings.Join(column, " "), " ~1.0K ")
}

func TestFilterOnExecutionsMatchesNothing(t *testing.T) {
	e, p := open(t)
	e.Call("hotlens/select", object{"folder": lsptest.URI(p.root), "selection": object{"thread": "worker"}}, nil)
	equal(t, "the warning", statusNow(e).Summary.Warning, "no sample matches")
}
