package compat

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path"
	"strconv"
	"testing"
	"time"
)

// A client is an editor written against the release. It shares no code with the other tests'
// editor, which changes along with the server.
type client struct {
	t       *testing.T
	sandbox sandbox
	folder  string
	server  *exec.Cmd
	in      *bufio.Reader
	out     io.Writer
	lastID  int

	section any      // the answer to workspace/configuration
	unread  []object // what the server has sent of its own accord
}

// startServer runs the server on a folder. The params are those of initialize, less the folder.
func (s sandbox) startServer(t *testing.T, folder string, params object) (c *client, initialized any) {
	server := s.command(t, folder, "serve", "--stdio")
	c = &client{t: t, sandbox: s, folder: folder, server: server, in: bufio.NewReader(must(server.StdoutPipe())), out: must(server.StdinPipe())}
	check(t, server.Start())
	// A message that never comes ends the test by ending the server.
	deadline := time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() })
	t.Cleanup(func() {
		deadline.Stop()
		_ = server.Wait() // the end of the test has killed it
	})
	params["workspaceFolders"] = []object{{"uri": c.uri("."), "name": "fixture"}}
	initialized = c.call("initialize", params)
	c.notify("initialized", object{})
	return c, initialized
}

func (c *client) uri(name string) string {
	return "file://" + c.sandbox.path(path.Join(c.folder, name))
}

func (c *client) document(name string) object {
	return object{"textDocument": object{"uri": c.uri(name)}}
}

func (c *client) open(name string) {
	text := string(must(os.ReadFile(c.sandbox.path(path.Join(c.folder, name)))))
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "languageId": "c", "version": 1, "text": text}})
}

func (c *client) send(message object) {
	message["jsonrpc"] = "2.0"
	body := compact(message)
	_, err := fmt.Fprintf(c.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	check(c.t, err)
}

func (c *client) notify(method string, params object) {
	c.send(object{"method": method, "params": params})
}

// receive reads one message. It answers a request, and returns a response.
func (c *client) receive(awaited string) (response object) {
	header, err := textproto.NewReader(c.in).ReadMIMEHeader()
	if err != nil {
		c.t.Fatalf("waiting for %s: %v", awaited, err)
	}
	body := make([]byte, must(strconv.Atoi(header.Get("Content-Length"))))
	must(io.ReadFull(c.in, body))
	message := c.sandbox.decode(c.t, body)[0].(object)
	if message["method"] == nil {
		return message
	}
	c.unread = append(c.unread, message)
	switch id := message["id"]; {
	case message["method"] == "workspace/configuration":
		c.send(object{"id": id, "result": []any{c.section}})
	case message["method"] == "window/showDocument":
		c.send(object{"id": id, "result": object{"success": true}})
	case id != nil:
		c.send(object{"id": id, "result": nil})
	}
	return nil
}

// call returns the result of a request, or else its error.
func (c *client) call(method string, params object) any {
	c.lastID++
	c.send(object{"id": c.lastID, "method": method, "params": params})
	for {
		if response := c.receive(method); response["id"] == json.Number(strconv.Itoa(c.lastID)) {
			if response["error"] != nil {
				return object{"error": response["error"]}
			}
			return response["result"]
		}
	}
}

// await returns the params of the server's first unread message of a method that are as wanted.
func (c *client) await(method string, wanted func(params object) bool) object {
	for i := 0; ; i++ {
		for i == len(c.unread) {
			c.receive(method)
		}
		if params, _ := c.unread[i]["params"].(object); c.unread[i]["method"] == method && wanted(params) {
			c.unread[i] = nil
			return params
		}
	}
}

// awaitLoad returns the folder's status after a load that gave it a field, with that value unless it is nil.
func (c *client) awaitLoad(field string, value any) object {
	var folder object
	c.await("hotlens/didReload", func(params object) bool {
		folder = params["folders"].([]any)[0].(object)
		return folder["state"] != "loading" && folder[field] != nil && (value == nil || compact(folder[field]) == compact(value))
	})
	return folder
}
