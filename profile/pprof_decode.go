package profile

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/protobuf"
)

// appendNumbers decodes a repeated field of varints, packed or not.
func appendNumbers[N int64 | uint64](numbers []N, f protobuf.Field) ([]N, error) {
	if f.Type == protobuf.Varint {
		return append(numbers, N(f.Value)), nil
	} else if f.Type != protobuf.Delimited {
		return nil, fmt.Errorf("field %d of a sample holds no numbers", f.Number)
	}
	c := cursor.New(f.Content)
	for c.Len() > 0 {
		numbers = append(numbers, N(c.ULEB()))
	}
	return numbers, c.Err()
}

// A pprofFile is a profile whose samples are still encoded. They are nearly all of a
// large file, and pprof's own types would take twenty times as much memory for them.
type pprofFile struct {
	*pprof.Profile // all but the samples

	size    int
	samples [][]byte
	strings [][]byte
}

// parsePprof leaves the legacy formats and drop_frames to pprof's reader, and reads what that makes of them.
func parsePprof(data []byte) (*pprofFile, error) {
	if !isLegacyPprof(data) {
		if f, err := splitPprof(data); err != nil || f.DropFrames == "" {
			return f, err
		}
	}
	p, err := pprof.ParseData(data)
	if err != nil {
		return nil, damagedPprof(len(data), err)
	}
	if err := p.RemoveUninteresting(); err != nil {
		return nil, &Error{Reason: err.Error(), Cure: "Correct the profile's drop_frames or keep_frames."}
	}
	var pruned bytes.Buffer
	if err := p.WriteUncompressed(&pruned); err != nil {
		return nil, err
	}
	return splitPprof(pruned.Bytes())
}

func splitPprof(data []byte) (*pprofFile, error) {
	file := &pprofFile{size: len(data)}
	var tables []byte
	for c := cursor.New(data); c.Len() > 0; {
		start := c.Offset()
		f := protobuf.Next(&c)
		switch {
		case c.Err() != nil && isOfProfile(f):
			return nil, &Error{Offset: int64(len(data)), Reason: "the file is cut short, within a field", Cure: cureCut}
		case c.Err() != nil:
			return nil, damagedPprof(len(data), c.Err())
		case f.Number == pprofSample && f.Type == protobuf.Delimited:
			file.samples = append(doubled(file.samples), f.Content)
			continue
		case f.Number == pprofStringTable:
			file.strings = append(file.strings, f.Content)
		}
		tables = append(tables, data[start:c.Offset()]...)
	}
	var err error
	if file.Profile, err = pprof.ParseUncompressed(tables); err == nil {
		err = file.CheckValid()
	}
	if err == nil && len(file.SampleType) == 0 && len(file.samples) > 0 {
		err = errors.New("there are no sample types")
	}
	if err != nil {
		return nil, damagedPprof(len(data), err)
	}
	return file, nil
}

func damagedPprof(size int, err error) error {
	return &Error{Reason: fmt.Sprintf("the file is damaged, or cut short at byte %d: %v", size, err), Cure: cureDamaged}
}

// A decodedSample is reused from one sample to the next.
type decodedSample struct {
	locations []uint64
	values    []int64
	labels    []byte // their fields as they are encoded, which most samples share with others
}

func (s *decodedSample) decode(data []byte) (err error) {
	const locationField, valueField, labelField = 1, 2, 3
	s.locations, s.values, s.labels = s.locations[:0], s.values[:0], s.labels[:0]
	c := cursor.New(data)
	for c.Len() > 0 && err == nil {
		start := c.Offset()
		switch f := protobuf.Next(&c); f.Number {
		case locationField:
			s.locations, err = appendNumbers(s.locations, f)
		case valueField:
			s.values, err = appendNumbers(s.values, f)
		case labelField:
			s.labels = append(s.labels, data[start:c.Offset()]...)
		}
	}
	if err != nil {
		return err
	}
	return c.Err()
}

// decodeLabels decodes the labels of a decodedSample.
func (file *pprofFile) decodeLabels(data []byte) (labels []Label, err error) {
	const keyField, textField, numberField, unitField = 1, 2, 3, 4
	for all := cursor.New(data); all.Len() > 0; {
		encoded := protobuf.Next(&all)
		var fields [unitField + 1]uint64
		c := cursor.New(encoded.Content)
		for c.Len() > 0 {
			if f := protobuf.Next(&c); f.Number <= unitField {
				fields[f.Number] = f.Value
			}
		}
		if encoded.Type != protobuf.Delimited || c.Err() != nil {
			return nil, errors.New("a label cannot be decoded")
		} else if max(fields[keyField], fields[textField]) >= uint64(len(file.strings)) {
			return nil, errors.New("a label names a string that is not there")
		}
		switch key := string(file.strings[fields[keyField]]); {
		case fields[textField] != 0:
			labels = append(labels, Label{key, string(file.strings[fields[textField]])})
		case fields[numberField] != 0 || fields[unitField] != 0: // pprof takes any other for no label
			labels = append(labels, Label{key, strconv.FormatInt(int64(fields[numberField]), 10)})
		}
	}
	return labels, nil
}
