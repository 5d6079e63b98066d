package remote

import (
	"bytes"
	"fmt"
	"strings"

	pprof "github.com/google/pprof/profile"
	"github.com/klauspost/compress/gzip"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/protobuf"
)

// The fields of pprof's messages that are looked into: a profile's samples, and a sample's labels.
const sampleField, labelField = 2, 3

// repairParcaProfile returns a profile without the places that Parca gets wrong, and with no Data if it has no samples.
func repairParcaProfile(compressed []byte) (a Answer, err error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return a, err
	}
	data, err := readAll(unzipped)
	if err != nil || len(data) == 0 {
		return a, err
	}
	samples, tables, err := splitSamples(data)
	if err != nil {
		return a, err
	}
	p, err := pprof.ParseUncompressed(tables)
	if err == nil {
		err = p.CheckValid()
	}
	if err != nil || len(samples)+len(p.Sample) == 0 {
		return a, err
	}
	dropFirstLines(p)
	a.Warnings = dropStrayAddresses(p)
	var repaired bytes.Buffer
	err = p.WriteUncompressed(&repaired)
	a.Data = append(repaired.Bytes(), samples...)
	return a, err
}

// splitSamples takes the samples out of a profile, which it overwrites. They are nearly all of a large one, and need no decoding.
// Those that have labels stay, since they refer to strings by numbers that change when the rest is encoded again.
func splitSamples(profile []byte) (samples, rest []byte, err error) {
	samples = profile[:0]
	for c := cursor.New(profile); c.Len() > 0; {
		start := c.Offset()
		f := protobuf.Next(&c)
		switch encoded := profile[start:c.Offset()]; {
		case c.Err() != nil:
			return nil, nil, c.Err()
		case f.Number == sampleField && !hasLabels(f.Content):
			samples = append(samples, encoded...)
		default:
			rest = append(rest, encoded...)
		}
	}
	return samples, rest, nil
}

func hasLabels(sample []byte) bool {
	label, _ := protobuf.Find(sample, labelField) // the reader of the profile reports a damaged sample
	return label != nil
}

// dropFirstLines leaves only the address and name of the frames that Parca symbolized, since it gives each the
// first line of its function. A mapping keeps its lines if they show that they are the sampled ones.
func dropFirstLines(p *pprof.Profile) {
	hasBoth := func(l *pprof.Location) bool {
		return l.Address != 0 && len(l.Line) > 0 && l.Mapping != nil && l.Mapping.BuildID != ""
	}
	sampled, lineOf := map[*pprof.Mapping]bool{}, map[*pprof.Function]int64{}
	for _, l := range p.Location {
		if !hasBoth(l) {
			continue
		}
		outer := l.Line[len(l.Line)-1]
		f := outer.Function
		other, seen := lineOf[f]
		pastGoFunc := strings.HasSuffix(f.Filename, ".go") && f.StartLine > 0 && outer.Line > f.StartLine
		if lineOf[f] = outer.Line; seen && other != outer.Line || pastGoFunc {
			sampled[l.Mapping] = true
		}
	}
	for _, l := range p.Location {
		if hasBoth(l) && !sampled[l.Mapping] {
			f := l.Line[len(l.Line)-1].Function
			named := &pprof.Function{ID: 1<<62 + uint64(len(p.Function)), Name: f.Name, SystemName: f.SystemName}
			p.Function, l.Line = append(p.Function, named), []pprof.Line{{Function: named}}
		}
	}
}

// dropStrayAddresses deals with Parca's giving all processes of a binary the mapping of one. An address outside
// the mapping is another process's. If it is near, the two may overlap, and no address in the mapping is sure.
func dropStrayAddresses(p *pprof.Profile) (warnings []problem.Problem) {
	needsAddress := func(l *pprof.Location) bool {
		return l.Address != 0 && l.Mapping != nil && l.Mapping.Limit > l.Mapping.Start && (len(l.Line) == 0 || l.Line[0].Function.Filename == "")
	}
	strays, overlaps := map[*pprof.Mapping]bool{}, map[*pprof.Mapping]bool{}
	for _, l := range p.Location {
		if m := l.Mapping; needsAddress(l) && (l.Address < m.Start || l.Address >= m.Limit) {
			distance := min(m.Start-l.Address, l.Address-m.Limit) // the other one wraps round
			strays[m], overlaps[m], l.Address = true, overlaps[m] || distance < m.Limit-m.Start, 0
		}
	}
	for _, l := range p.Location {
		if needsAddress(l) && overlaps[l.Mapping] {
			l.Address = 0
		}
	}
	for _, m := range p.Mapping {
		if strays[m] {
			warnings = append(warnings, problem.Problem{
				Code:    "mixed-processes",
				Message: fmt.Sprintf("Parca merged processes that had %s at different addresses, so some or all of its samples are on no line", m.File),
				Cure:    "Narrow the selector and the period to one process.",
			})
		}
	}
	return warnings
}
