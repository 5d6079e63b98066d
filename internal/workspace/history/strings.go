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

// asString shares the memory of data, which like every entry must never change.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// decodeStrings returns an empty map for data that is not whole.
func decodeStrings(data []byte) map[string]string {
	c := cursor.New(data)
	next := func() string { return asString(c.Bytes(c.ULEB())) }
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
