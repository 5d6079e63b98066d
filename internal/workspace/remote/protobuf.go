package remote

import (
	"encoding/binary"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// The wire types that the servers' messages use.
const wireVarint, wireDelimited = 0, 2

// A message is an encoded protocol buffer. The few fields in use are not worth generated code.
type message []byte

func (m message) number(field uint64, value int64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, field<<3|wireVarint), uint64(value))
}

func (m message) bytes(field uint64, value []byte) message {
	return append(binary.AppendUvarint(binary.AppendUvarint(m, field<<3|wireDelimited), uint64(len(value))), value...)
}

// find returns the first delimited field with a number, or nil. It fails if the message is damaged before that.
func (m message) find(field uint64) ([]byte, error) {
	c := cursor.New(m)
	for c.Len() > 0 && c.Err() == nil {
		switch tag := c.ULEB(); tag & 7 {
		case wireVarint:
			c.ULEB()
		case wireDelimited:
			if content := c.Bytes(c.ULEB()); tag>>3 == field && c.Err() == nil {
				return content, nil
			}
		default:
			return nil, errNotAServer
		}
	}
	if c.Err() != nil {
		return nil, errNotAServer
	}
	return nil, nil
}
