// Package protobuf reads and writes single fields of protocol buffers. The few that hotlens looks into are not worth generated code.
package protobuf

import (
	"encoding/binary"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// A WireType says how a field is encoded.
type WireType uint8

// The wire types.
const (
	Varint    WireType = 0
	Fixed64   WireType = 1
	Delimited WireType = 2
	Fixed32   WireType = 5
)

// A Field is one field of an encoded message.
type Field struct {
	Number  uint64
	Type    WireType
	Value   uint64 // of a varint
	Content []byte // of a delimited field
}

// Next reads a field. If the field is damaged, the cursor fails.
func Next(c *cursor.Cursor) (f Field) {
	tag := c.ULEB()
	switch f.Number, f.Type = tag>>3, WireType(tag&7); f.Type {
	case Varint:
		f.Value = c.ULEB()
	case Delimited:
		f.Content = c.Bytes(c.ULEB())
	case Fixed64:
		c.Skip(8)
	case Fixed32:
		c.Skip(4)
	default:
		c.Fail("unknown wire type %d", f.Type)
	}
	return f
}

// Find returns the content of the first delimited field with a number, or nil. It fails if the message is damaged before that.
func Find(message []byte, number uint64) ([]byte, error) {
	c := cursor.New(message)
	for c.Len() > 0 {
		if f := Next(&c); f.Number == number && f.Content != nil {
			return f.Content, nil
		}
	}
	return nil, c.Err()
}

// A Message is a message that is being encoded.
type Message []byte

// Int appends an integer field.
func (m Message) Int(number uint64, value int64) Message {
	return binary.AppendUvarint(m.tag(number, Varint), uint64(value))
}

// Bytes appends a string, or another message.
func (m Message) Bytes(number uint64, value []byte) Message {
	return append(binary.AppendUvarint(m.tag(number, Delimited), uint64(len(value))), value...)
}

func (m Message) tag(number uint64, t WireType) Message {
	return binary.AppendUvarint(m, number<<3|uint64(t))
}
