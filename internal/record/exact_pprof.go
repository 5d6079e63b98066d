package record

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"path/filepath"
	"strings"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/profile"
)

// writeCountsAsPprof writes a pprof file of the instructions that ran at each address. That format has
// no room for jumps and calls, so callgrind's text comes first, in a field that only hotlens reads.
func writeCountsAsPprof(w io.Writer, counts []byte) error {
	const callgrindFieldTag = 2000<<3 | 2 // as package profile expects
	field := binary.AppendUvarint(binary.AppendUvarint(nil, callgrindFieldTag), uint64(len(counts)))
	if _, err := io.Copy(w, io.MultiReader(bytes.NewReader(field), bytes.NewReader(counts))); err != nil {
		return err
	}
	out := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "instructions", Unit: "count"}}}
	// Counts that cannot be read are saved all the same, and loading them says what is wrong.
	if p, err := profile.Read(context.Background(), bytes.NewReader(counts), int64(len(counts))); err == nil {
		addInstructions(out, p)
	}
	return out.WriteUncompressed(w)
}

func addInstructions(out *pprof.Profile, p *profile.Profile) {
	mappings := map[profile.Module][]*pprof.Mapping{}
	for _, m := range p.Modules {
		mappings[m.Module] = addMappings(out, m.Module)
	}
	for _, stretch := range p.Series[0].Stretches {
		first := p.Places[stretch.First]
		address := first.Offset
		for i := 0; ; i++ {
			location := &pprof.Location{ID: uint64(len(out.Location) + 1)}
			for _, m := range mappings[first.Module] {
				if m.Start <= address && address < m.Limit {
					location.Mapping, location.Address = m, address
				}
			}
			out.Location = append(out.Location, location)
			out.Sample = append(out.Sample, &pprof.Sample{Location: []*pprof.Location{location}, Value: []int64{int64(stretch.Count)}})
			if i == len(stretch.Steps) {
				break
			}
			address += uint64(stretch.Steps[i])
		}
	}
	// pprof takes the first mapping for the program's, and the loader's code is the first to run.
	for i, m := range out.Mapping {
		if !strings.Contains(filepath.Base(m.File), ".so") {
			out.Mapping[0], out.Mapping[i] = m, out.Mapping[0]
			break
		}
	}
}

// addMappings maps the code of a binary at its own addresses, which are what callgrind gives.
func addMappings(out *pprof.Profile, m profile.Module) []*pprof.Mapping {
	const smallestPage = 4096
	info, _ := indexer.Identify(m.Path) // the instructions of one that is gone are in no mapping
	first := len(out.Mapping)
	for _, s := range info.Segments {
		start, inPage := uint64(s.Address), uint64(s.Address)%smallestPage
		out.Mapping = append(out.Mapping, &pprof.Mapping{
			ID: uint64(len(out.Mapping) + 1), File: m.Path, BuildID: m.BuildID,
			Start: start - inPage, Limit: start + s.Size, Offset: uint64(s.Offset) - inPage,
		})
	}
	return out.Mapping[first:]
}
