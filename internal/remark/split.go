package remark

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A jsonSplitter cuts JSON arrays into their objects and arrays, without looking at what those say.
// encoding/json would check every byte, at a fifth of the speed, and has no limit on a value's size.
type jsonSplitter struct {
	in     io.Reader
	buffer []byte
	rest   []byte // the end of buffer, which has not been consumed
	offset int64  // of rest, in the input
}

func newJSONSplitter(in io.Reader) *jsonSplitter {
	return &jsonSplitter{in: in, buffer: make([]byte, 256<<10)}
}

// fill adds input to rest.
func (s *jsonSplitter) fill() error {
	if len(s.rest) >= maxEntry {
		return fmt.Errorf("the entry that starts here is larger than the limit of %d MiB", maxEntry>>20)
	} else if len(s.rest) == len(s.buffer) {
		s.buffer = slices.Repeat(s.buffer, 2)
	}
	kept := copy(s.buffer, s.rest)
	n, err := io.ReadFull(s.in, s.buffer[kept:])
	switch s.rest = s.buffer[:kept+n]; {
	case n > 0:
		return nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	}
	return err
}

func (s *jsonSplitter) consume(n int) { s.rest, s.offset = s.rest[n:], s.offset+int64(n) }

// peek returns the next byte that is not white space.
func (s *jsonSplitter) peek() (byte, error) {
	for {
		if s.consume(len(s.rest) - len(bytes.TrimLeft(s.rest, " \t\r\n"))); len(s.rest) > 0 {
			return s.rest[0], nil
		} else if err := s.fill(); err != nil {
			return 0, err
		}
	}
}

// end checks that only white space is left.
func (s *jsonSplitter) end() error {
	if _, err := s.peek(); err == nil {
		return errors.New("there is more after the end of the record")
	} else if !errors.Is(err, errCutShort) {
		return err
	}
	return nil
}

// array calls element with the index of each element of the next value. It has to consume that element.
func (s *jsonSplitter) array(element func(i int) error) error {
	for i, separator := 0, byte('['); ; i, separator = i+1, ',' {
		c, err := s.peek()
		if err != nil {
			return err
		} else if c != separator && (i == 0 || c != ']') {
			return fmt.Errorf("want %q, not %q", separator, c)
		}
		if s.consume(1); c == ']' {
			return nil
		}
		if c, _ := s.peek(); i == 0 && c == ']' {
			continue
		} else if err := element(i); err != nil {
			return err
		}
	}
}

// next calls read with the next value, which it must not keep.
func (s *jsonSplitter) next(read func(value []byte) error) error {
	if c, err := s.peek(); err != nil {
		return err
	} else if c != '{' && c != '[' {
		return fmt.Errorf("want an object or an array, not %q", c)
	}
	size := valueSize(s.rest)
	for ; size == 0; size = valueSize(s.rest) {
		if err := s.fill(); err != nil {
			return err
		}
	}
	err := read(s.rest[:size])
	if err == nil {
		s.consume(size)
	}
	return err
}

// valueSize returns the length of the object or array that data starts with, or 0 if data ends first.
func valueSize(data []byte) int {
	for i, depth := 0, 0; i < len(data); i++ {
		switch data[i] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return 0
}
