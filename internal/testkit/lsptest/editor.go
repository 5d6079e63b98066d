// Package lsptest plays an editor, for tests and benchmarks of the language
// server. It knows the server only by what goes over the wire, and shares no code with it.
package lsptest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// An Object is a JSON object.
type Object = map[string]any

// A Message is a request, a notification or a response.
type Message struct {
	Arrived time.Time `json:"-"` // before it was parsed
	ID      json.RawMessage
	Method  string
	Params  json.RawMessage
	Result  json.RawMessage
	Error   *struct {
		Code    int
		Message string
	}
}

// An Editor is the client's end of a connection. Its methods end the test if the server fails them.
type Editor struct {
	t        testing.TB
	out      io.Writer
	writing  sync.Mutex
	lastID   int
	versions map[string]int
	awaited  map[string]int // by method: how many of its messages Await has passed

	mu        sync.Mutex
	arrived   chan struct{} // closed and replaced when a message arrives
	received  map[string][]Message
	responses map[string]Message
	settings  map[string]any // by folder
	ended     error
}

// patience is long because it is only ever used up by a test that fails.
const patience = 30 * time.Second

// New starts to listen to a server.
func New(t testing.TB, fromServer io.Reader, toServer io.Writer) *Editor {
	e := &Editor{
		t: t, out: toServer, versions: map[string]int{}, awaited: map[string]int{}, arrived: make(chan struct{}),
		received: map[string][]Message{}, responses: map[string]Message{}, settings: map[string]any{},
	}
	go e.listen(bufio.NewReader(fromServer))
	return e
}

func (e *Editor) listen(in *bufio.Reader) {
	for {
		m, err := readMessage(in)
		if m.Method != "" && m.ID != nil {
			go e.send(Object{"id": m.ID, "result": e.answer(m)})
		}
		e.mu.Lock()
		e.ended = err
		if m.Method == "" {
			e.responses[string(m.ID)] = m
		} else {
			e.received[m.Method] = append(e.received[m.Method], m)
		}
		close(e.arrived)
		e.arrived = make(chan struct{})
		e.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func readMessage(in *bufio.Reader) (m Message, err error) {
	header, err := textproto.NewReader(in).ReadMIMEHeader()
	if err != nil {
		return m, err
	}
	length, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil {
		return m, err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(in, body); err != nil {
		return m, err
	}
	m.Arrived = time.Now()
	err = json.Unmarshal(body, &m)
	return m, err
}

func (e *Editor) answer(request Message) any {
	var params struct{ Items []struct{ ScopeURI string } }
	if request.Method != "workspace/configuration" || json.Unmarshal(request.Params, &params) != nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	var sections []any
	for _, item := range params.Items {
		sections = append(sections, e.settings[PathOf(item.ScopeURI)])
	}
	return sections
}

// SetFolderSettings sets what the server gets when it asks for a folder's settings.
func (e *Editor) SetFolderSettings(folder string, settings Object) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.settings[folder] = settings
}

func (e *Editor) send(message Object) {
	message["jsonrpc"] = "2.0"
	if message["params"] == nil {
		delete(message, "params")
	}
	body, err := json.Marshal(message)
	if err != nil {
		panic(err)
	}
	e.SendBody(string(body))
}

// SendBody frames and sends any text. A server that has gone shows when its answer is awaited.
func (e *Editor) SendBody(body string) {
	e.writing.Lock()
	defer e.writing.Unlock()
	fmt.Fprintf(e.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) {
	e.send(Object{"method": method, "params": params})
}

// Try sends a request and returns the response, which may be an error.
func (e *Editor) Try(method string, params any) (response Message) {
	e.t.Helper()
	return e.Response(method, e.Send(method, params))
}

// Send sends a request without waiting, and returns its ID.
func (e *Editor) Send(method string, params any) int {
	e.lastID++
	e.send(Object{"id": e.lastID, "method": method, "params": params})
	return e.lastID
}

// Response waits for the response to a request that was sent.
func (e *Editor) Response(method string, id int) (response Message) {
	e.t.Helper()
	key := strconv.Itoa(id)
	e.wait("the answer to "+method, func() (ok bool) {
		response, ok = e.responses[key]
		delete(e.responses, key)
		return ok
	})
	return response
}

// Call sends a request that must succeed, and decodes the answer into result.
func (e *Editor) Call(method string, params, result any) {
	e.t.Helper()
	response := e.Try(method, params)
	if response.Error != nil {
		e.t.Fatalf("%s: %s", method, response.Error.Message)
	}
	e.decode(response.Result, result)
}

// Await decodes into params the next message of a method that has not been awaited yet.
func (e *Editor) Await(method string, params any) {
	e.t.Helper()
	var m Message
	e.wait(method, func() bool {
		next := e.received[method][e.awaited[method]:]
		if len(next) > 0 {
			m = next[0]
			e.awaited[method]++
		}
		return len(next) > 0
	})
	e.decode(m.Params, params)
}

// Received returns all the messages of a method that have come so far.
func (e *Editor) Received(method string) []Message {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.received[method])
}

// Forget drops all the messages that have come so far.
func (e *Editor) Forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	clear(e.received)
	clear(e.awaited)
}

func (e *Editor) decode(data []byte, into any) {
	e.t.Helper()
	if into != nil {
		if err := json.Unmarshal(data, into); err != nil {
			e.t.Fatalf("%v in %s", err, data)
		}
	}
}

// wait calls done, with the lock held, until it is true.
func (e *Editor) wait(what string, done func() bool) {
	e.t.Helper()
	deadline := time.After(patience)
	for {
		e.mu.Lock()
		ok, ended, arrived := done(), e.ended, e.arrived
		e.mu.Unlock()
		if ok {
			return
		} else if ended != nil {
			e.t.Fatalf("waiting for %s: %v", what, ended)
		}
		select {
		case <-arrived:
		case <-deadline:
			e.t.Fatalf("gave up waiting for %s", what)
		}
	}
}
