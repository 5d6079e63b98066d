package perfdata

import (
	"cmp"
	"slices"
	"sort"
)

// A naming gives a thread a name from some time on: its own, or that of the thread that started it.
type naming struct {
	time        uint64
	tid, parent uint32 // parent is 0 if the name is the thread's own
	name        string
}

// threadNames holds the namings of each thread, oldest first.
type threadNames map[uint32][]naming

func replayNames(namings []naming) threadNames {
	slices.SortStableFunc(namings, func(a, b naming) int { return cmp.Compare(a.time, b.time) })
	names := threadNames{}
	for _, n := range namings {
		if n.parent != 0 {
			n.name = names.at(n.parent, n.time)
		}
		names[n.tid] = append(names[n.tid], n)
	}
	return names
}

func (t threadNames) at(tid uint32, time uint64) string {
	history := t[tid]
	n := sort.Search(len(history), func(i int) bool { return history[i].time > time })
	if n == 0 {
		return ""
	}
	return history[n-1].name
}

// A Thread is who was sampled, under the names that it and its process had then. What was not recorded is zero.
type Thread struct {
	PID, TID      uint32
	Process, Name string
}

// threadAt looks the names up only if the last sample's may not hold.
func (d *sampleDecoder) threadAt(pid, tid uint32, time uint64) Thread {
	if t := d.sample.Thread; t.PID == pid && t.TID == tid && min(time, d.namedAt) >= d.lastNaming {
		return t
	}
	d.namedAt = time
	return Thread{pid, tid, d.names.at(pid, time), d.names.at(tid, time)}
}
