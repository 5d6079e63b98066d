package profile

import (
	"testing"
	"time"
)

func TestLongTimelineStaysSmallAndKeepsItsWeight(t *testing.T) {
	const stacks, samples = 7, 3 * minMergeLimit
	line := newTimeline()
	for i := range samples {
		line.add(i%stacks, 0, time.Duration(i)*time.Millisecond, 3)
	}
	line.merge()
	var firstMinute, count uint64
	for _, o := range line.observations {
		count += uint64(o.Count)
		if time.Duration(o.Slice)*line.slice < time.Minute {
			firstMinute += o.Weight
		}
	}
	if count != samples || firstMinute != 3*60_000 || len(line.observations) > stacks*maxSlices {
		t.Errorf("%d samples in %d observations, with a weight of %d in the first minute", count, len(line.observations), firstMinute)
	}
}

func TestThreadNamesCanBeAnyText(t *testing.T) {
	for text, want := range map[string]task{
		"app 12250 ":            {tid: 12250, thread: "app"},
		"  pool 7 12/13 [001] ": {pid: 12, tid: 13, thread: "pool 7"},
		"[worker] 1/2 44 ":      {tid: 44, thread: "[worker] 1/2"},
		"  Web Content ":        {thread: "Web Content"},
	} {
		if got := parseTask(text); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}
