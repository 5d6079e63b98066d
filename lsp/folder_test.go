package lsp_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func loadedFrom(name string) func(lsptest.Folder) bool {
	return func(f lsptest.Folder) bool { return len(f.Profiles) == 1 && filepath.Base(f.Profiles[0]) == name }
}

func TestLoadIsAnnounced(t *testing.T) {
	e, p := open(t)
	e.Await("workspace/codeLens/refresh", nil)
	e.Await("workspace/inlayHint/refresh", nil)
	var progress struct{ Value struct{ Kind string } }
	e.Await("$/progress", &progress)
	equal(t, "the first progress", progress.Value.Kind, "begin")
	for progress.Value.Kind != "end" {
		e.Await("$/progress", &progress)
	}
	var doctor struct{ Text string }
	e.Call("hotlens/doctor", nil, &doctor)
	contains(t, doctor.Text, "branch.fdata")
	e.Call("hotlens/reload", nil, nil)
	f := e.AwaitLoad(loadedFrom("branch.fdata"))
	equal(t, "the folder", lsptest.PathOf(f.URI), p.root)
}

func TestSlowLoadRanksFunctionsFirst(t *testing.T) {
	t.Parallel()
	p, e := newProject(t), connect(t)
	// A load counts as slow by the size of the file with the debug info.
	if err := os.Truncate(filepath.Join(p.root, "app"), 65<<20); err != nil {
		t.Fatal(err)
	}
	whole := e.OpenFolder(p.root, object{"profiles": []string{"branch.fdata"}, "binaries": []string{"app"}})
	previews := e.Received("hotlens/didPreview")
	if len(previews) != 1 {
		t.Fatalf("%d previews", len(previews))
	}
	var status struct{ Folders []lsptest.Folder }
	if err := json.Unmarshal(previews[0].Params, &status); err != nil {
		t.Fatal(err)
	}
	if early := status.Folders[0]; early.State != "loading" || early.Placed != 0 || early.Total != whole.Total || whole.Placed == 0 {
		t.Errorf("the preview is %+v, and the outcome %+v", early, whole)
	}
}

func TestSettingsChange(t *testing.T) {
	e, p := open(t)
	e.Open(p.main)
	e.Configure(p.root, object{"profiles": []string{"second-instr.fdata"}, "baseline": "instr.fdata"})
	e.AwaitLoad(loadedFrom("second-instr.fdata"))
	contains(t, e.Hover(p.main, 28, 0), "**3,000 executions**", "Baseline: 1,000", "+200.0%")
	equal(t, "the trend", e.Heat(p.main)[28].Change.Trend, "worse")
	var ranked hotspots
	e.Call("hotlens/hotspots", object{"byChange": true, "limit": 2}, &ranked)
	equal(t, "the limit", len(ranked.Lines), 2)
	equal(t, "the greatest change", ranked.Lines[0].Change.Trend, "worse")

	e.Configure(p.root, object{"profiles": []string{"instr.fdata"}, "inlayHints": false, "metrik": "cycles"})
	e.AwaitLoad(loadedFrom("instr.fdata"))
	equal(t, "hints when they are off", len(e.Hints(p.main)), 0)
	contains(t, e.Hover(p.main, 28, 0), "**1,000 executions**", "From instrumentation")
	var shown struct{ Message string }
	e.Await("window/showMessage", &shown)
	contains(t, shown.Message, "metrik", "metric")
}

func TestColdFragment(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	e := connect(t)
	e.OpenFolder(p.root, using("app.bolt.preagg"))
	contains(t, e.Hover(p.main, 15, 0), "**11 executions**", "cold fragment")
	var ranked hotspots
	e.Call("hotlens/hotspots", nil, &ranked)
	if len(ranked.Cold) == 0 || ranked.Cold[0].Name != "step" {
		t.Errorf("cold but hot: %+v", ranked.Cold)
	}
}

func TestDiagnostics(t *testing.T) {
	e, p := open(t)
	next := func() map[int]string {
		var published struct {
			Diagnostics []struct {
				Range    lsptest.Range
				Severity int
				Message  string
			}
		}
		e.Await("textDocument/publishDiagnostics", &published)
		messages := map[int]string{}
		for _, d := range published.Diagnostics {
			equal(t, "the severity", d.Severity, 4)
			messages[d.Range.Start.Line+1] = d.Message
		}
		return messages
	}
	e.Open(p.main)
	e.Configure(p.root, object{"profiles": []string{"branch.fdata"}, "diagnostics": true})
	contains(t, next()[28], "1.0K · ")
	e.Replace(p.main, 1, 1, "\n")
	contains(t, next()[29], "1.0K · ")
	e.Close(p.main)
	equal(t, "after closing", len(next()), 0)
	e.Open(p.main)
	contains(t, next()[28], "1.0K · ")
	e.Configure(p.root, object{"profiles": []string{"second-branch.fdata"}, "diagnostics": true})
	contains(t, next()[28], "3.0K · ")
	e.Configure(p.root, using("second-branch.fdata"))
	equal(t, "when turned off", len(next()), 0)
}

func TestSeveralFolders(t *testing.T) {
	e, first := open(t)
	second := newProject(t)
	e.SetFolderSettings(second.root, using("second-branch.fdata"))
	change := func(kind, root string) {
		e.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{kind: []object{{"uri": lsptest.URI(root), "name": ""}}}})
	}
	change("added", second.root)
	e.AwaitLoad(loadedFrom("second-branch.fdata"))
	equal(t, "the first folder", e.Hints(first.main)[28], "1.0K")
	equal(t, "the second folder", e.Hints(second.main)[28], "3.0K")
	change("removed", first.root)
	equal(t, "the removed folder", len(e.Hints(first.main)), 0)
	equal(t, "the remaining folder", e.Hints(second.main)[28], "3.0K")
}

func TestNoFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	toolchain.WriteFile(t, filepath.Join(p.root, ".hotlens.toml"), `profiles = ["second-branch.fdata"]`)
	e := connect(t)
	e.Initialize(object{"rootUri": nil, "capabilities": object{}})
	e.Open(p.main)
	e.AwaitLoad(loadedFrom("second-branch.fdata"))
	equal(t, "with the project's settings", e.Hints(p.main)[28], "3.0K")

	e.Notify("workspace/didChangeConfiguration", object{"settings": object{"hotlens": using("branch.fdata")}})
	e.AwaitLoad(loadedFrom("branch.fdata"))
	equal(t, "with the editor's", e.Hints(p.main)[28], "1.0K")
}

func TestNoProfileIsNoFailure(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	e := connect(t)
	e.Initialize(object{"rootUri": lsptest.URI(root)})
	f := e.AwaitLoad(func(lsptest.Folder) bool { return true })
	equal(t, "the state", f.State, "empty")
	e.Notify("workspace/didChangeConfiguration", object{"settings": object{"clangd": object{"path": "x"}}})
	e.Call("hotlens/status", nil, nil)
	equal(t, "messages", len(e.Received("window/showMessage")), 0)
}

func TestBaselineThatCannotBeUsedIsTold(t *testing.T) {
	e, p := open(t)
	toolchain.WriteFile(t, filepath.Join(p.root, "samples.fdata"), []byte("no_lbr cycles\n1 main 0 3\n"))
	e.Configure(p.root, object{"profiles": []string{"branch.fdata"}, "baseline": "samples.fdata"})
	f := e.AwaitLoad(func(f lsptest.Folder) bool { return len(f.Warnings) > 0 })
	if messages := e.Received("window/showMessage"); len(f.Warnings) != 1 || f.Warnings[0].Code != "baseline-metric" || len(messages) != 1 {
		t.Errorf("warnings %v, messages %v", f.Warnings, messages)
	}
	equal(t, "a count", e.Hints(p.main)[28], "1.0K")
}

func TestFailureIsToldOnce(t *testing.T) {
	e, p := open(t)
	e.Configure(p.root, using("[a](command:quit).fdata"))
	failed := func(f lsptest.Folder) bool { return f.State == "failed" }
	e.AwaitLoad(failed)
	e.Call("hotlens/reload", nil, nil)
	e.AwaitLoad(failed)
	messages := e.Received("window/showMessage")
	equal(t, "messages", len(messages), 1)
	if slices.ContainsFunc(messages, func(m lsptest.Message) bool { return strings.Contains(string(m.Params), "](") }) {
		t.Errorf("a path became a link: %s", messages[0].Params)
	}
	equal(t, "the last good count", e.Hints(p.main)[28], "1.0K")
}
