package wording

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/heat"
)

func TestOwnInNamesWhatTheLineCalls(t *testing.T) {
	const libc = "/usr/lib/libc.so.6"
	line := &heat.Line{Own: 100, OwnIn: []heat.Part{
		{Symbol: "__GI_____strtod_l_internal", Module: libc, Weight: 40},
		{Symbol: "runtime.asyncPreempt", Weight: 20},
		{Symbol: "__dynamic_cast", Module: "/usr/lib/libstdc++.so.6", Weight: 10},
		{Symbol: "strtod", Module: libc, Weight: 5},
	}}
	want := []NamedPart{{Name: "strtod (libc)", Weight: 45}, {Name: "__dynamic_cast (libstdc++)", Weight: 10}}
	if diff := cmp.Diff(want, OwnIn(line)); diff != "" {
		t.Error(diff)
	}
}

func TestNotOwnNamesGosScheduler(t *testing.T) {
	h := &heat.Heat{NotOwnBy: []heat.Part{{Symbol: "runtime.gosched_m", Weight: 22}, {Symbol: "runtime.park_m", Weight: 1}}}
	if diff := cmp.Diff([]NamedPart{{Name: "Go's scheduler", Weight: 23}}, NotOwn(h)); diff != "" {
		t.Error(diff)
	}
}

func TestNotOwnKnowsGosCollectorByItsWrappers(t *testing.T) {
	h := &heat.Heat{NotOwnBy: []heat.Part{{Symbol: "runtime.gcBgMarkStartWorkers.gowrap1", Weight: 11}, {Symbol: "runtime.gcenable.gowrap2", Weight: 2}}}
	if got := NotOwn(h); len(got) != 1 || got[0].Name != "Go's garbage collector" || got[0].Weight != 13 {
		t.Error(got)
	}
}
