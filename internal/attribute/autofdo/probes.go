package autofdo

import "slices"

// A reading is a probe in a block, with its count in the profile.
type reading struct {
	probe
	count uint64
	only  bool // it has no copy, whose runs would be in count as well
}

// countProbes gives each instruction the count of the probes in its machine basic block.
func (l *layer) countProbes() {
	for _, r := range l.routines {
		for probes := r.probes; len(probes) > 0; {
			b, n := r.blocks[probes[0].at], 1
			for n < len(probes) && r.blocks[probes[n].at] == b {
				n++
			}
			first := probes[0].at
			for first > 0 && r.blocks[first-1] == b {
				first--
			}
			readings := l.read(probes[:n])
			b.probed = len(readings) > 0
			for i := first; i < len(r.code) && r.blocks[i] == b && !b.padding; i++ {
				if l.rearranged {
					r.counts[i] = countInFrame(readings, i, r.owner(i))
				} else {
					r.counts[i] = countAt(readings, i)
				}
			}
			probes = probes[n:]
		}
		if !l.rearranged {
			l.countUnprobed(r)
		}
	}
}

// read returns those probes of a block that tell its count. Calls are counted
// from other branch records than blocks, and serve only for want of those.
func (l *layer) read(probes []probe) (readings []reading) {
	for _, p := range probes {
		if g := p.frame.group; g == nil && !l.rearranged { // a profile leaves out the calls that never ran
			readings = append(readings, reading{probe: p})
		} else if g != nil {
			if r := g.records[site{index: p.index}]; r != nil && !r.partial {
				readings = append(readings, reading{p, r.count, len(r.marks) == 1})
			}
		}
	}
	if slices.ContainsFunc(readings, func(r reading) bool { return !r.call }) {
		readings = slices.DeleteFunc(readings, func(r reading) bool { return r.call })
	}
	return readings
}

// countAt returns the count of an instruction. The nearest probe with no copy
// decides, since a jump table may enter a block and a call may leave it. Failing one, the lowest is closest.
func countAt(readings []reading, instruction int) uint64 {
	var found *reading
	for i := range readings {
		switch r := &readings[i]; {
		case found == nil, r.only && (!found.only || r.at <= instruction), !found.only && r.count < found.count:
			found = r
		}
	}
	if found == nil {
		return 0
	}
	return found.count
}

// countInFrame is countAt where the profile may have some of an inlined call's
// runs under its function, so that only the frame and its callers can be asked.
func countInFrame(readings []reading, instruction int, f *frame) uint64 {
	if f == nil || f.group == nil {
		return 0
	}
	count, asked := f.group.highest, false
	for ; f != nil; f = f.parent {
		if own := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return r.frame != f }); len(own) > 0 {
			count, asked = min(count, countAt(own, instruction)), true
		}
	}
	if !asked {
		return min(count, countAt(readings, instruction))
	}
	return count
}
