package lsp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	maxMessageSize = 256 << 20 // an open profile comes in one message
	maxHeaderLine  = 4 << 10
	maxHeaderLines = 32
)

// A stream frames messages. Unlike the library's, it bounds what it reads and
// outlives a message that is not JSON-RPC.
type stream struct {
	in    *bufio.Reader
	ended func(error)

	writing sync.Mutex
	out     io.Writer
	frame   []byte // reused
}

func newStream(rw io.ReadWriter, ended func(error)) *stream {
	return &stream{in: bufio.NewReaderSize(rw, maxHeaderLine), out: rw, ended: ended}
}

func (s *stream) Read(context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readFrame()
		if err != nil {
			s.ended(err)
			return nil, 0, err
		}
		if message, err := jsonrpc2.DecodeMessage(body); err == nil {
			return message, int64(len(body)), nil
		}
		s.writeFrame(func(frame []byte) []byte {
			return append(frame, `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"not a JSON-RPC 2.0 message"}}`...)
		})
	}
}

func (s *stream) readFrame() ([]byte, error) {
	length, err := s.readHeader()
	if err != nil {
		return nil, err
	}
	// The length is only a claim, so past a point memory grows as the bytes arrive.
	body := bytes.NewBuffer(make([]byte, 0, min(length, 1<<20)+bytes.MinRead))
	_, err = io.CopyN(body, s.in, length)
	return body.Bytes(), err
}

func (s *stream) readHeader() (length int64, err error) {
	length = -1
	for range maxHeaderLines {
		line, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, fmt.Errorf("the input is not LSP: a header line is longer than %d bytes", maxHeaderLine)
		} else if err != nil {
			return 0, err
		}
		name, value, isField := strings.Cut(strings.TrimSpace(string(line)), ":")
		switch {
		case !isField && name == "" && length >= 0:
			return length, nil
		case !isField && name != "":
			return 0, fmt.Errorf("the input is not LSP: %.40q is not a header; let an editor start this command", name)
		case strings.EqualFold(name, "Content-Length"):
			length, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64)
			if err != nil || length < 0 || length > maxMessageSize {
				return 0, fmt.Errorf("a message has the Content-Length %.40q, and the limit is %d bytes", strings.TrimSpace(value), maxMessageSize)
			}
		}
	}
	return 0, errors.New("the input is not LSP: a message has no Content-Length")
}

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	return s.writeFrame(func(frame []byte) []byte { return jsonrpc2.AppendMessage(frame, message) }), nil
}

// writeFrame sends a body with its header, and returns the body's length. It takes a failure to mean that the client has gone.
func (s *stream) writeFrame(appendBody func([]byte) []byte) int64 {
	const headerRoom, maxKept = 40, 2 << 20
	s.writing.Lock()
	defer s.writing.Unlock()
	frame := appendBody(append(s.frame[:0], make([]byte, headerRoom)...))
	length := len(frame) - headerRoom
	header := fmt.Sprintf("Content-Length: %d\r\n\r\n", length)
	start := headerRoom - len(header)
	copy(frame[start:], header)
	if _, err := s.out.Write(frame[start:]); err != nil {
		s.ended(io.EOF)
	}
	if cap(frame) <= maxKept { // a flame graph's room is not worth keeping
		s.frame = frame
	}
	return int64(length)
}

func (s *stream) Close() error {
	s.ended(io.EOF)
	return nil
}

// codec is the encoding that protocol's union types need.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if encoded, ok := v.(jsonrpc2.RawMessage); ok {
		return encoded, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
