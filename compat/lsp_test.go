package compat

import (
	"os"
	"testing"
)

func TestLanguageServer(t *testing.T) {
	t.Parallel()
	answers := object{}
	for name, session := range map[string]func(*testing.T, sandbox, object){
		"executions": askAboutExecutions, "samples": askAboutSamples, "settings": changeSettings, "file": readSettingsFile,
	} {
		own := object{}
		session(t, newSandbox(t), own)
		for question, answer := range own {
			answers[name+" "+question] = answer
		}
	}
	compareWithRecord(t, "lsp", answers)
}

func initializeParams(options object) object {
	return object{
		"initializationOptions": options,
		"capabilities": object{
			"textDocument": object{
				"hover": object{"contentFormat": []string{"markdown"}}, "codeLens": object{}, "inlayHint": object{},
				"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
			},
			"window": object{"showDocument": object{"support": true}},
		},
	}
}

func position(line, character int) object { return object{"line": line, "character": character} }

func (c *client) at(name string, line, character int) object {
	params := c.document(name)
	params["position"] = position(line, character)
	return params
}

func (c *client) hints(name string) any {
	params := c.document(name)
	params["range"] = object{"start": position(0, 0), "end": position(1000, 0)}
	return c.call("textDocument/inlayHint", params)
}

// askAboutFile opens a source file and puts each request that the server answers there.
func (c *client) askAboutFile(answers object, name string, hotLine int) {
	c.open(name)
	for _, method := range []string{"hotlens/heat", "textDocument/codeLens", "textDocument/documentSymbol"} {
		answers[method] = c.call(method, c.document(name))
	}
	answers["textDocument/inlayHint"] = c.hints(name)
	answers["textDocument/hover"] = c.call("textDocument/hover", c.at(name, hotLine, 4))
	answers["textDocument/hover on a comment"] = c.call("textDocument/hover", c.at(name, 0, 4))
	answers["textDocument/definition"] = c.call("textDocument/definition", c.at(name, hotLine, 4))
}

func anything(object) bool { return true }

func askAboutExecutions(t *testing.T, s sandbox, answers object) {
	options := object{"profiles": "bat.fdata", "binaries": []string{"app", "app.bolt"}}
	c, initialized := s.startServer(t, "sieve/original", initializeParams(options))
	answers["initialize"] = initialized.(object)["capabilities"]
	c.awaitLoad("state", "ready")
	answers["hotlens/status"] = c.call("hotlens/status", nil)
	answers["hotlens/hotspots"] = c.call("hotlens/hotspots", object{"limit": 2})
	answers["hotlens/heat of a closed file"] = c.call("hotlens/heat", c.document("src/digits.h"))
	answers["hotlens/heat without counts"] = c.call("hotlens/heat", c.document("src/sieve.h"))
	c.askAboutFile(answers, "src/main.c", 13)
	doctor, _ := c.call("hotlens/doctor", nil).(object)["text"].(string)
	answers["hotlens/doctor has text"] = doctor != ""

	command := object{"command": "hotlens.showHottestLine", "arguments": []any{c.uri("src/main.c"), 13}}
	answers["workspace/executeCommand"] = c.call("workspace/executeCommand", command)
	answers["window/showDocument"] = c.await("window/showDocument", anything)

	c.open("src/sieve.c")
	c.notify("textDocument/didChange", object{
		"textDocument": object{"uri": c.uri("src/sieve.c"), "version": 2},
		"contentChanges": []object{
			{"range": object{"start": position(6, 19), "end": position(6, 20)}, "text": "2"},
			{"range": object{"start": position(1, 0), "end": position(1, 0)}, "text": "// A new line.\n"},
		},
	})
	answers["hotlens/heat after an edit"] = c.call("hotlens/heat", c.document("src/sieve.c"))

	c.open("nolbr.fdata")
	for _, method := range []string{"textDocument/hover", "textDocument/definition"} {
		answers[method+" in a profile"] = c.call(method, c.at("nolbr.fdata", 60, 3))
	}
	answers["textDocument/documentSymbol in a profile"] = c.call("textDocument/documentSymbol", c.document("nolbr.fdata"))

	c.unread = nil
	answers["hotlens/reload"] = c.call("hotlens/reload", nil)
	answers["total after hotlens/reload"] = c.awaitLoad("state", "ready")["total"]
	answers["an unknown method"] = c.call("hotlens/absent", nil)
	answers["shutdown"] = c.call("shutdown", nil)
	c.notify("exit", nil)
	answers["exits with status 0"] = c.server.Wait() == nil
}

func askAboutSamples(t *testing.T, s sandbox, answers object) {
	c, _ := s.startServer(t, "stacks/threads", initializeParams(nil))
	answers["hotlens/didReload"] = c.awaitLoad("state", "ready")
	answers["hotlens/hotspots"] = c.call("hotlens/hotspots", object{})
	c.askAboutFile(answers, "app.c", 14)

	c.notify("workspace/didChangeConfiguration", object{"settings": object{"hotlens": object{"baseline": "before.data"}}})
	answers["baseline"] = c.awaitLoad("baseline", nil)["baseline"]
	answers["hotlens/heat with a baseline"] = c.call("hotlens/heat", c.document("mix.h"))
	answers["hotlens/hotspots by change"] = c.call("hotlens/hotspots", object{"byChange": true, "limit": 2})
}

func changeSettings(t *testing.T, s sandbox, answers object) {
	params := initializeParams(object{"inlayHints": false, "diagnostics": true})
	params["capabilities"].(object)["workspace"] = object{"configuration": true}
	c, _ := s.startServer(t, "stacks/jobs", params)
	c.awaitLoad("metric", "cpu")
	c.open("main.go")
	answers["inlayHints off"] = c.hints("main.go")
	answers["diagnostics on"] = c.await("textDocument/publishDiagnostics", func(params object) bool { return len(params["diagnostics"].([]any)) > 0 })

	configure := func(section object) {
		c.section = section
		c.notify("workspace/didChangeConfiguration", object{"settings": nil})
	}
	configure(object{"profiles": []string{"heap.*"}, "metric": "alloc_space", "debuginfod": []string{}, "misspelt": true})
	answers["profiles and metric"] = c.awaitLoad("metric", "alloc_space")
	configure(object{"profiles": "go.mod"})
	answers["a failed load"] = c.awaitLoad("state", "failed")
	answers["window/showMessage"] = c.await("window/showMessage", anything)
}

func readSettingsFile(t *testing.T, s sandbox, answers object) {
	const settings = `profiles = "original/instr.fdata"
binaries = ["original/app"]
metric = "executions"
baseline = "previous"
inlayHints = true
diagnostics = false
` + hideSystemHeaders + `"src" = "commented/src"
`
	check(t, os.WriteFile(s.path("sieve/.hotlens.toml"), []byte(settings), 0o666))
	c, _ := s.startServer(t, "sieve", initializeParams(nil))
	status := c.awaitLoad("state", "ready")
	delete(status, "offers") // another session has them
	answers["hotlens/didReload"] = status
	answers["hotlens/heat through sourceMap"] = c.call("hotlens/heat", c.document("commented/src/digits.h"))

	c.notify("workspace/didChangeConfiguration", object{"settings": object{"hotlens": object{"profiles": "original/second-instr.fdata"}}})
	answers["the previous profile as baseline"] = c.awaitLoad("baseline", nil)["baseline"]
	answers["hotlens/heat with that baseline"] = c.call("hotlens/heat", c.document("commented/src/digits.h"))
}
