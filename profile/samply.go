package profile

import (
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A samplyReader turns the threads of a file into two series: CPU time, and samply's own count of samples.
type samplyReader struct {
	*recording
	*samplyFile
	librarySites []site // the base of each library
	maxDepth     int
	start        float64 // the time of the first sample
	hasCallers   bool

	stacks       stackSet
	stack        []PlaceID // reused
	cpu, samples samplySeries
}

type samplySeries struct {
	weights  []uint64 // by stack
	count    uint64
	timeline timeline
}

func readSamply(in *input, b *builder) error {
	f, err := decodeSamply(in)
	if err != nil {
		return err
	}
	r := &samplyReader{recording: newRecording(b), samplyFile: f, stacks: newStackSet(), maxDepth: f.affordableDepth()}
	r.cpu.timeline, r.samples.timeline = newTimeline(), newTimeline()
	for _, library := range f.libraries {
		r.librarySites = append(r.librarySites, b.site(library.base()))
	}
	r.start, b.Elapsed = f.span()
	hasCPUTime := f.hasCPUTime()
	for _, t := range f.threads {
		if err := checkIndexes("resourceTable.lib", t.Resources.Library, len(f.libraries)); err != nil {
			return &Error{Reason: fmt.Sprintf("thread %.40q: %v", t.Name, err), Cure: cureSamplyAgain}
		}
		r.addThread(t, hasCPUTime)
		if err := in.ctx.Err(); err != nil {
			return err
		}
	}
	r.addSeries("cpu", unitNanoseconds, &r.cpu)
	r.addSeries("samples", unitCount, &r.samples)
	return nil
}

// base returns the place at the start of a library.
func (l samplyLibrary) base() Place {
	if name := path.Base(l.Path); strings.HasPrefix(name, "jit-") && strings.HasSuffix(name, ".dump") || name == "JIT app cache" {
		return Place{Kind: JIT}
	}
	id := l.CodeID
	const uuidDigits = 32
	if id == "" && l.Arch != "" && len(l.BreakpadID) > uuidDigits { // Mach-O, whose UUID is followed by an age
		id = l.BreakpadID[:uuidDigits]
	}
	if !consistsOf(id, hexDigits) {
		id = ""
	}
	p := mappedPlace(Module{l.Path, strings.ToLower(id)}, 0)
	if p.Kind == FileOffset {
		p.Kind = ImageOffset
	}
	return p
}

// samplyID reads the ID of a process or a thread. One that was used before has a suffix, as in "9450.1".
func samplyID(value jsontext.Value) uint32 {
	text, _, _ := strings.Cut(strings.Trim(string(value), `"`), ".")
	id, _ := strconv.ParseUint(text, 10, 32) // 0 stands for unknown
	return uint32(id)
}

func milliseconds(n float64) time.Duration {
	return time.Duration(math.Round(min(max(n*float64(time.Millisecond), 0), math.MaxInt64/2)))
}

// span returns the time of the first sample, and how much later the last one is.
func (f *samplyFile) span() (start float64, length time.Duration) {
	start, end := math.Inf(1), math.Inf(-1)
	for _, t := range f.threads {
		for _, at := range t.Samples.Time {
			start, end = min(start, at), max(end, at)
		}
	}
	return start, milliseconds(end - start)
}

// hasCPUTime reports whether the CPU deltas are times. samply import takes the period of any event, be it
// cycles or page faults, for nanoseconds. That is right only for a clock, whose period is the interval.
func (f *samplyFile) hasCPUTime() bool {
	const microsecond = 1e-3
	var all, regular, impossible int
	for _, t := range f.threads {
		for i, delta := range t.Samples.CPUDelta {
			all++
			if math.Abs(delta*microsecond-f.meta.Interval) <= microsecond {
				regular++
			}
			if i > 0 && delta*microsecond > 1.5*(t.Samples.Time[i]-t.Samples.Time[i-1]) {
				impossible++
			}
		}
	}
	if strings.Contains(f.meta.Product, "(perf version ") {
		return regular == all
	}
	return impossible <= all/10 // the import may have been given another name
}

// affordableDepth returns how many frames of each stack to keep. The file lists each caller once for all
// the stacks through it, so spelling out those of a deep recursion could take the square of its size.
func (f *samplyFile) affordableDepth() int {
	const framesPerByte, minFrames, maxFrames = 8, 1 << 22, 1 << 27 // real profiles have under one for each byte
	budget := min(max(framesPerByte*f.size, minFrames), maxFrames)
	var depths []int32 // of the stacks that have samples
	for _, t := range f.threads {
		depthOf, seen := make([]int32, len(t.Stacks.Prefix)+1), make([]bool, len(t.Stacks.Prefix)+1)
		for i, prefix := range t.Stacks.Prefix {
			depthOf[i+1] = depthOf[prefix] + 1
		}
		for _, stack := range t.Samples.Stack {
			if !seen[stack] {
				seen[stack], depths = true, append(depths, depthOf[stack])
			}
		}
	}
	for limit := int32(maxFrames); ; limit /= 2 {
		var frames int64
		for _, depth := range depths {
			frames += int64(min(depth, limit))
		}
		if frames <= budget || limit == 1 {
			return int(limit)
		}
	}
}

func (r *samplyReader) addThread(t *samplyThread, hasCPUTime bool) {
	labels := r.labelsOf(task{pid: samplyID(t.PID), tid: samplyID(t.TID), process: t.ProcessName, thread: t.Name})
	places := make([]PlaceID, len(t.Frames.Address)+1) // by samplyIndex: 1 + the ID, once it is needed
	numbers := make([]int32, len(t.Stacks.Frame)+1)    // likewise, in r.stacks
	for i, stack := range t.Samples.Stack {
		if numbers[stack] == 0 {
			numbers[stack] = 1 + int32(r.addStack(t, stack, places))
		}
		number, at := int(numbers[stack]-1), milliseconds(t.Samples.Time[i]-r.start)
		weight := uint64(1)
		if len(t.Samples.Weight) > 0 {
			weight = uint64(t.Samples.Weight[i])
		}
		r.samples.add(number, labels, at, weight)
		if hasCPUTime && len(t.Samples.CPUDelta) > 0 {
			used := milliseconds(t.Samples.CPUDelta[i] / 1000)
			if i == 0 { // in a process that samply attached to, this is all the time since the thread started
				used = min(used, milliseconds(r.meta.Interval))
			}
			r.cpu.add(number, labels, at, uint64(used))
		}
	}
}

// addStack returns the number of a stack. samply has already moved the addresses of callers into their calls.
func (r *samplyReader) addStack(t *samplyThread, row samplyIndex, places []PlaceID) int {
	stack, end := r.stack[:0], EndUnknown
	for depth := 0; row != 0; row, depth = t.Stacks.Prefix[row-1], depth+1 {
		if depth == r.maxDepth {
			end = EndIncomplete
			break
		}
		frame := t.Stacks.Frame[row-1]
		if frame != 0 && len(t.Frames.InlineDepth) > 0 && t.Frames.InlineDepth[frame-1] > 0 {
			continue // it repeats the address of the frame that it was inlined into
		}
		if places[frame] == 0 {
			places[frame] = 1 + r.placeOf(t, frame)
		}
		stack = r.push(stack, places[frame]-1)
	}
	if len(stack) == 0 {
		stack = append(stack, r.place(Place{}))
	}
	r.stack, r.hasCallers = stack, r.hasCallers || len(stack) > 1
	return r.stacks.add(stack, end)
}

func (r *samplyReader) placeOf(t *samplyThread, frame samplyIndex) PlaceID {
	follow := func(column []samplyIndex, row samplyIndex) samplyIndex {
		if row == 0 || len(column) == 0 {
			return 0
		}
		return column[row-1]
	}
	if category := follow(t.Frames.Category, frame); category != 0 && category == r.meta.Categories.kernel {
		return r.place(Place{Kind: Kernel})
	}
	library := follow(t.Resources.Library, follow(t.Functions.Resource, follow(t.Frames.Function, frame)))
	if library == 0 || t.Frames.Address[frame-1] < 0 {
		return r.place(Place{})
	}
	s := r.librarySites[library-1]
	if r.scopes[s.scope].Kind == ImageOffset {
		s.offset = uint64(t.Frames.Address[frame-1])
	}
	return r.at(s)
}

func (s *samplySeries) add(stack int, labels uint32, at time.Duration, weight uint64) {
	if weight == 0 {
		return
	}
	if stack >= len(s.weights) {
		s.weights = append(s.weights, make([]uint64, stack+1-len(s.weights))...)
	}
	saturate.Grow(&s.weights[stack], weight)
	s.timeline.add(stack, labels, at, weight)
	s.count++
}

func (r *samplyReader) addSeries(metric, unit string, sums *samplySeries) {
	s := r.series(metric, Samples, unit)
	s.SampleCount, s.CallChains = sums.count, r.hasCallers
	if r.Elapsed > 0 {
		s.TimeSlice = sums.timeline.slice
	}
	r.stacks.fill(s, sums.weights, sums.timeline.observations)
}
