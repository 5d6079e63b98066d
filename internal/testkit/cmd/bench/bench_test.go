package main

import "testing"

func TestJudge(t *testing.T) {
	ours, peer := cost{cpu: 1, wall: 1, megabytes: 200}, cost{cpu: 4, wall: 9, megabytes: 400}
	got := target{cpu: 4, memory: 2.5, megabytes: 150}.judge(ours, peer)
	if want := "CPU 4 met, memory 2.5 **missed**, 150 MB **missed**"; got != want {
		t.Errorf("verdict = %q, want %q", got, want)
	}
}

func TestMedianCost(t *testing.T) {
	got := medianCost([]cost{{9, 1, 10}, {1, 2, 30}, {2, 7, 20}, {4, 4, 90}})
	if want := (cost{3, 3, 25}); got != want {
		t.Errorf("median = %v, want %v", got, want)
	}
}

func TestARunThatPlacedLittleIsRefused(t *testing.T) {
	for report, accepted := range map[string]bool{
		`{"total": 100, "unattributed": 5}`:  true,
		`{"total": 100, "unattributed": 60}`: false,
		`{}`:                                 false,
	} {
		if err := checkReport([]byte(report)); (err == nil) != accepted {
			t.Errorf("checkReport(%s) = %v", report, err)
		}
	}
}
