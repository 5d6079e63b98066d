package lsp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A trueStack is a row of stacks.tsv, which perf and llvm-symbolizer wrote. Each frame is "FUNCTION FILE:LINE", innermost first.
type trueStack struct {
	thread string
	weight float64
	frames []string
}

// A threadsProject is a copy of testdata/stacks/threads, in which mix.h counts as a library.
type threadsProject struct {
	root, app string
	stacks    []trueStack
}

func openThreads(t *testing.T, capabilities object, settings object) (*lsptest.Editor, threadsProject) {
	t.Parallel()
	p := threadsProject{root: toolchain.Copy(t, "testdata/stacks/threads")}
	p.app = filepath.Join(p.root, "app.c")
	for row := range strings.Lines(read(t, filepath.Join(p.root, "stacks.tsv"))) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		weight, _ := strconv.ParseFloat(fields[1], 64)
		p.stacks = append(p.stacks, trueStack{fields[0], weight, fields[2:]})
	}
	toolchain.WriteFile(t, filepath.Join(p.root, ".hotlens.toml"), "profiles = 'perf.data'\nlibraries = 'mix.h'\n")
	e := connect(t)
	e.Initialize(object{"rootUri": lsptest.URI(p.root), "capabilities": capabilities, "initializationOptions": settings})
	e.AwaitLoad(loadedFrom("perf.data"))
	e.Open(p.app)
	return e, p
}

// share returns the true share of the stacks that count, among those of a thread or, for "", of all.
func (p threadsProject) share(thread string, counts func(frames []string) bool) string {
	var part, total float64
	for _, s := range p.stacks {
		if thread == "" || s.thread == thread {
			total += s.weight
			if counts(s.frames) {
				part += s.weight
			}
		}
	}
	return fmt.Sprintf("%.1f%%", 100*part/total)
}

func ownedBy(frame string) func([]string) bool {
	return func(frames []string) bool {
		i := slices.IndexFunc(frames, func(f string) bool { return strings.Contains(f, " app.c:") })
		return i >= 0 && strings.HasPrefix(frames[i], frame)
	}
}

// through counts the stacks that have some frames, given outermost first, one after the other.
func through(frames ...string) func([]string) bool {
	slices.Reverse(frames)
	return func(stack []string) bool {
		for i := range len(stack) - len(frames) + 1 {
			if slices.EqualFunc(stack[i:i+len(frames)], frames, strings.HasPrefix) {
				return true
			}
		}
		return false
	}
}

type costHeat struct {
	Filter string
	Lines  []struct {
		Line  int
		Share float64
	}
}

func shareOfLine(e *lsptest.Editor, path string, line int, cost any) (share, filter string) {
	params, file := lsptest.Document(path), costHeat{}
	params["cost"] = cost
	e.Call("hotlens/heat", params, &file)
	share = "0.0%"
	for _, l := range file.Lines {
		if l.Line == line-1 {
			share = fmt.Sprintf("%.1f%%", 100*l.Share)
		}
	}
	return share, file.Filter
}

func TestThreeCosts(t *testing.T) {
	e, p := openThreads(t, object{"experimental": object{"hotlens": object{"inlinedLenses": true}}}, nil)
	own := p.share("", ownedBy("scramble app.c:15"))
	self := p.share("", func(frames []string) bool { return frames[0] == "scramble app.c:15" })
	for cost, want := range map[any]string{nil: self, "self": self, "own": own, "selected": own} {
		got, _ := shareOfLine(e, p.app, 15, cost)
		equal(t, fmt.Sprint("the cost ", cost), got, want)
	}
	contains(t, e.Hints(p.app)[15], own)
	contains(t, e.Hover(p.app, 15, 4), "**"+own+"**", "Spent in `mix` "+p.share("", through("scramble app.c:15", "mix")))
	contains(t, e.Lenses(p.app)[13].Title, p.share("", ownedBy("scramble"))+" own")
	contains(t, e.Lenses(p.app)[27].Title, p.share("", ownedBy("checksum"))+" own", "inlined")

	var ranked struct {
		Functions []struct{ ShortName, Origin string }
		Lines     []struct{ Text, Display, SpentIn string }
	}
	e.Call("hotlens/hotspots", object{"cost": "selected"}, &ranked)
	contains(t, fmt.Sprint(ranked.Functions), "[{scramble app.c} {checksum app.c, inlined}")
	contains(t, fmt.Sprint(ranked.Lines[0]), "x = mix(x + i); "+own+" mix ")

	contains(t, choose(e, p.app, object{"cost": "inclusive"}).Summary.Title, "inclusive cost")
	got, _ := shareOfLine(e, p.app, 28, "selected")
	equal(t, "the inclusive cost", got, p.share("", through("checksum app.c:28")))
	if r := e.Try("hotlens/hotspots", object{"cost": "total"}); r.Error == nil {
		t.Error("an unknown cost was accepted")
	}
}

func TestFiltersAreVisibleAndStartNoLoad(t *testing.T) {
	e, p := openThreads(t, lsptest.Capabilities(), object{"thread": "walker"})
	check := func(thread, filter string) {
		t.Helper()
		got, shown := shareOfLine(e, p.app, 15, "own")
		equal(t, "the share of "+thread, got, p.share(thread, ownedBy("scramble app.c:15")))
		equal(t, "the filter", shown, filter)
	}
	check("walker", "thread walker")
	e.Forget()
	var list struct {
		Options []struct{ Value, Detail string }
	}
	e.Call("hotlens/options", object{"folder": lsptest.URI(p.app), "key": "thread"}, &list)
	contains(t, fmt.Sprint(list.Options), "[{ }", "{hasher "+p.share("", through("hasher"))+"}")

	choose(e, p.app, object{"thread": "hasher"})
	check("hasher", "thread hasher")
	contains(t, e.Lenses(p.app)[13].Title, "only thread hasher")
	contains(t, e.Hover(p.app, 15, 4), "only `thread hasher`")
	choose(e, p.app, object{"thread": ""})
	check("", "")

	// The line under the cursor is offered as it was profiled, though an edit has moved it.
	e.Replace(p.app, 1, 1, "\n")
	e.Call("hotlens/options", object{"folder": lsptest.URI(p.app), "key": "focus", "line": 42}, &list)
	choose(e, p.app, object{"focus": list.Options[1].Value})
	e.Replace(p.app, 1, 2, "")
	check("hasher", "focus app.c:42")

	equal(t, "the warning", choose(e, p.app, object{"thread": "absent"}).Summary.Warning, "no sample matches")
	_, filter := shareOfLine(e, p.app, 15, "own")
	contains(t, filter, "thread absent")
	if r := e.Try("hotlens/select", object{"selection": object{"time": "soon"}}); r.Error == nil {
		t.Error("a word was taken for a time")
	}
	equal(t, "loads", len(e.Received("$/progress")), 0)
}

func TestCallHierarchy(t *testing.T) {
	e, p := openThreads(t, nil, nil)
	// calls describes each call as "NAME SHARE LINES", and returns the items by name.
	calls := func(direction string, item json.RawMessage) (string, map[string]json.RawMessage) {
		var found []struct {
			From, To   json.RawMessage
			FromRanges []lsptest.Range
		}
		e.Call("callHierarchy/"+direction, object{"item": item}, &found)
		text, items := "", map[string]json.RawMessage{}
		for _, c := range found {
			var other struct{ Name, Detail, URI string }
			raw := append(c.From, c.To...)
			if err := json.Unmarshal(raw, &other); err != nil {
				t.Fatal(err)
			}
			equal(t, "the file that "+other.Name+" leads to", lsptest.PathOf(other.URI), p.app)
			text, items[other.Name] = text+other.Name+" "+strings.Fields(other.Detail)[0], raw
			for _, r := range c.FromRanges {
				text += fmt.Sprint(" ", r.Start.Line+1)
			}
			text += ";"
		}
		return text, items
	}
	var roots []json.RawMessage
	e.Call("textDocument/prepareCallHierarchy", lsptest.At(p.app, 15, 4), &roots)
	text, callers := calls("incomingCalls", roots[0])
	contains(t, text, "descend "+p.share("", through("descend", "scramble"))+" 21;", "checksum "+p.share("", through("checksum", "scramble"))+" 28;")

	// The next level has only the stacks that go on to scramble, and passes over recursion.
	text, _ = calls("incomingCalls", callers["checksum"])
	equal(t, "the callers of checksum", text, "hasher "+p.share("", through("checksum", "scramble"))+" 42;")
	text, _ = calls("incomingCalls", callers["descend"])
	equal(t, "the callers of descend", text, "walker "+p.share("", through("descend", "scramble"))+" 36;")

	text, _ = calls("outgoingCalls", callers["checksum"])
	contains(t, text, "scramble "+p.share("", through("checksum", "scramble"))+" 28;", "rotate "+p.share("", through("checksum", "rotate"))+" 30;")

	// A library's function is called from the user's lines, even where another library function is between.
	hover := e.Hover(filepath.Join(p.root, "mix.h"), 1, 24)
	contains(t, hover, p.share("", through("scramble", "mix", "rotate"))+" `scramble` · [app.c:15]")
}

func TestCodeActionsStandInForPickers(t *testing.T) {
	e, p := openThreads(t, object{"textDocument": object{"inlayHint": object{}}}, nil)
	run := func(title string) {
		var actions []lsptest.Command
		e.Call("textDocument/codeAction", object{"textDocument": object{"uri": lsptest.URI(p.app)}, "range": lsptest.Lines(15, 15)}, &actions)
		i := slices.IndexFunc(actions, func(a lsptest.Command) bool { return strings.Contains(a.Title, title) })
		if i < 0 {
			t.Fatalf("no action has %q: %v", title, actions)
		}
		e.Call("workspace/executeCommand", actions[i], nil)
	}
	run("thread hasher")
	contains(t, e.Hints(p.app)[15], p.share("hasher", ownedBy("scramble app.c:15")))
	contains(t, e.Hints(p.app)[13], "only thread hasher")
	run("clear the filter")
	run("self cost")
	contains(t, e.Hints(p.app)[14], p.share("", func(frames []string) bool { return frames[0] == "scramble app.c:14" }))
}

func TestStatusIsAboutTheUsersCode(t *testing.T) {
	e, p := openThreads(t, nil, nil)
	var status struct{ Folders []chosenFolder }
	e.Call("hotlens/status", nil, &status)
	equal(t, "the warning at first", status.Folders[0].Summary.Warning, "")

	e.Replace(p.app, 15, 16, "    x = mix(x - i);\n")
	for status.Folders[0].Summary.Warning == "" {
		e.Await("hotlens/didChangeStatus", &status)
	}
	equal(t, "the warning after an edit", status.Folders[0].Summary.Warning, p.share("", ownedBy("scramble app.c:15"))+" stale")

	if err := os.Remove(filepath.Join(p.root, "app")); err != nil {
		t.Fatal(err)
	}
	other := connect(t)
	other.OpenFolder(p.root, nil)
	other.Call("hotlens/status", nil, &status)
	summary := status.Folders[0].Summary
	equal(t, "the warning without the binary", summary.Warning, "binary missing")
	lead, _, _ := strings.Cut(summary.Tooltip, "\n")
	contains(t, lead, "app was not found")
	equal(t, "messages, for editors without a status line", len(other.Received("window/showMessage")), 1)
}
