package remote

import (
	"encoding/binary"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// The wire types that the servers' messages use.
const wireVarint, wireDelimited = 0, 2

// The fields of pprof's messages that are looked into: a profile's samples, and a sample's labels.
const sampleField, labelField = 2, 3

// A message is an encoded protocol buffer. The few fields in use are not worth generated code.
type message []byte

func (m message) number(field uint64, value int64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, field<<3|wireVarint), uint64(value))
}

func (m message) bytes(field uint64, value []byte) message {
	return append(binary.AppendUvarint(binary.AppendUvarint(m, field<<3|wireDelimited), uint64(len(value))), value...)
}

// A field is a part of a message.
type field struct {
	number  uint64
	content message // nil unless it is delimited
	encoded message // with its tag
}

// cut splits a message, which must not be empty, into its first field and the rest.
func (m message) cut() (f field, rest message, err error) {
	c := cursor.New(m)
	tag := c.ULEB()
	switch tag & 7 {
	case wireVarint:
		c.ULEB()
	case wireDelimited:
		f.content = c.Bytes(c.ULEB())
	default:
		return f, nil, errNotAServer
	}
	if c.Err() != nil {
		return f, nil, errNotAServer
	}
	f.number, f.encoded = tag>>3, m[:c.Offset()]
	return f, m[c.Offset():], nil
}

// find returns the first delimited field with a number, or nil. It fails if the message is damaged before that.
func (m message) find(number uint64) (_ []byte, err error) {
	for len(m) > 0 {
		var f field
		if f, m, err = m.cut(); err != nil {
			return nil, err
		}
		if f.number == number && f.content != nil {
			return f.content, nil
		}
	}
	return nil, nil
}
