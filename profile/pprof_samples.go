package profile

import (
	"fmt"
	"slices"

	pprof "github.com/google/pprof/profile"
)

// maxPprofFrames bounds the stacks once inlined frames are spelled out, as a
// small file can repeat a deeply inlined location without end.
const maxPprofFrames = 1 << 27

// stackLabel is the label in which hotlens record says how a stack ended, or that its samples were lost.
const stackLabel = "stack"

// lostGroup stands in groupOf for the samples that the profiler dropped.
const lostGroup = -1

// readSamples fills in the reader's stacks, groups and values.
func (r *pprofReader) readSamples() error {
	file := r.source
	n, types := len(file.samples), len(file.SampleType)
	r.groupOf, r.groups = make([]int32, 0, n), make([]Observation, 0, n)
	r.values = make([]int64, 0, min(n*types, file.size)) // a value takes at least a byte
	locations, labelings := newPprofLocations(file.Location), map[string]*labeling{}
	groups := groupIndex{others: map[[2]uint32]int32{}}
	var (
		s      decodedSample
		stack  []PlaceID
		frames int
	)
	for _, encoded := range file.samples {
		if err := s.decode(encoded); err != nil {
			return damagedPprof(file.size, fmt.Errorf("in a sample, %w", err))
		} else if len(s.values) != types {
			return damagedPprof(file.size, fmt.Errorf("a sample has %d values for %d types", len(s.values), types))
		}
		r.values, stack = append(r.values, s.values...), stack[:0]
		for _, id := range s.locations {
			l := locations.find(id)
			if l == nil {
				return damagedPprof(file.size, fmt.Errorf("a sample names location %d, which is not there", id))
			} else if l.frames == nil {
				l.frames = r.framesOf(l.Location)
			}
			if frames += len(l.frames); frames > maxPprofFrames {
				return &Error{Reason: fmt.Sprintf("the stacks have more than %d frames in all", maxPprofFrames), Cure: "Merge fewer profiles."}
			}
			stack = append(stack, l.frames...)
		}
		if len(stack) == 0 {
			stack = append(stack, r.place(Place{}))
		}
		l := labelings[string(s.labels)]
		if l == nil {
			labels, err := file.decodeLabels(s.labels)
			if err != nil {
				return damagedPprof(file.size, err)
			}
			l = newLabeling(labels)
			labelings[string(s.labels)] = l
		}
		if l.lost && len(s.locations) == 0 {
			r.groupOf = append(r.groupOf, lostGroup)
			continue
		}
		if !l.added {
			l.set, l.added, l.labels = r.labelSet(l.labels), true, nil
		}
		group := Observation{Sample: uint32(r.stacks.add(stack, l.end)), Labels: l.set}
		r.groupOf = append(r.groupOf, groups.add(&r.groups, group))
	}
	file.samples, file.strings = nil, nil // which frees the file's content
	return nil
}

// value returns one value of a sample.
func (r *pprofReader) value(sample, index int) int64 {
	return r.values[sample*len(r.source.SampleType)+index]
}

// A labeling is what the labels of a sample say.
type labeling struct {
	end    StackEnd
	lost   bool
	labels []Label // until they are added to Profile.Labels
	added  bool
	set    uint32 // their index there
}

func newLabeling(labels []Label) *labeling {
	says := func(value string) bool { return slices.Contains(labels, Label{stackLabel, value}) }
	l := &labeling{labels: labels}
	switch {
	case says("complete"):
		l.end = EndComplete
	case says("incomplete"):
		l.end = EndIncomplete
	default:
		l.lost = says("lost")
		return l
	}
	l.labels = slices.DeleteFunc(labels, func(l Label) bool { return l.Key == stackLabel })
	return l
}

// A groupIndex numbers the pairs of a stack and a set of labels. Most stacks come with one set, and need no map.
type groupIndex struct {
	first  []int32 // by stack
	others map[[2]uint32]int32
}

// add returns the index of a group in a list, to which it appends a new one.
func (x *groupIndex) add(groups *[]Observation, g Observation) int32 {
	next := int32(len(*groups))
	if int(g.Sample) == len(x.first) {
		x.first = append(doubled(x.first), next)
	} else if i := x.first[g.Sample]; (*groups)[i] == g {
		return i
	} else if i, ok := x.others[[2]uint32{g.Sample, g.Labels}]; ok {
		return i
	} else {
		x.others[[2]uint32{g.Sample, g.Labels}] = next
	}
	*groups = append(*groups, g)
	return next
}

// pprofLocations finds locations by ID. Most producers number them from 1.
type pprofLocations struct {
	dense  []pprofLocation
	sparse map[uint64]*pprofLocation
}

type pprofLocation struct {
	*pprof.Location
	frames []PlaceID // nil until a sample has it
}

func newPprofLocations(all []*pprof.Location) pprofLocations {
	t := pprofLocations{make([]pprofLocation, len(all)+1), map[uint64]*pprofLocation{}}
	for _, l := range all {
		if l.ID < uint64(len(t.dense)) {
			t.dense[l.ID].Location = l
		} else {
			t.sparse[l.ID] = &pprofLocation{Location: l}
		}
	}
	return t
}

func (t pprofLocations) find(id uint64) *pprofLocation {
	if id < uint64(len(t.dense)) && t.dense[id].Location != nil {
		return &t.dense[id]
	}
	return t.sparse[id]
}
