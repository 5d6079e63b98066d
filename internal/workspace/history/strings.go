package history

import (
	"encoding/binary"
	"unsafe"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// encodeStrings is for maps of long strings, which gob would copy several times over.
func encodeStrings(m map[string]string) []byte {
	size := binary.MaxVarintLen64
	for key, value := range m {
		size += len(key) + len(value) + 2*binary.MaxVarintLen32
	}
	data := binary.AppendUvarint(make([]byte, 0, size), uint64(len(m)))
	for key, value := range m {
		data = appendString(appendString(data, key), value)
	}
	return data
}

func appendString(data []byte, s string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(s))), s...)
}

// decodeStrings returns an empty map for data that is not whole. Its
// strings share the memory of data, which like every entry must never change.
func decodeStrings(data []byte) map[string]string {
	c, all := cursor.New(data), unsafe.String(unsafe.SliceData(data), len(data))
	next := func() string {
		size := len(c.Bytes(c.ULEB()))
		return all[c.Offset()-size : c.Offset()]
	}
	n := c.Count(c.ULEB(), 2)
	m := make(map[string]string, n)
	for range n {
		key := next()
		m[key] = next()
	}
	if c.Err() != nil {
		clear(m)
	}
	return m
}
