package export

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Folded writes a line for each distinct stack: its frames from the outermost in, and its weight.
func Folded(w io.Writer, s *workspace.Snapshot) error {
	p := profileOf(s)
	table := symbolized.NewFrameTable(p)
	names, weights := map[*symbolized.Function]string{}, map[string]uint64{}
	var frames []symbolized.Frame
	var path []string
	for stack := range p.AllStacks() {
		frames, path = table.Append(frames[:0], stack), path[:0]
		for _, frame := range slices.Backward(frames) {
			if names[frame.Function] == "" {
				// The format has no escapes, and Rust's [u8; 32] would read as two frames.
				names[frame.Function] = strings.ReplaceAll(wording.Plain(nameOf(frame.Function, symname.Demangle)), ";", ":")
			}
			path = append(path, names[frame.Function])
		}
		key := strings.Join(path, ";")
		weights[key] = saturate.Add(weights[key], stack.Weight)
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	for _, key := range slices.Sorted(maps.Keys(weights)) {
		fmt.Fprintln(out, key, weights[key])
	}
	return out.Flush()
}
