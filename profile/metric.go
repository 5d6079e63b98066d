package profile

import "strings"

const (
	unitCount       = "count"
	unitNanoseconds = "nanoseconds"
)

// metricOf names the metric of a perf event: "cycles" for cycles:ppp,
// cpu_core/cycles/u or cycles/period=1000/, and "samples" if there is no event.
func metricOf(event string) string {
	if unit, rest, ok := strings.Cut(event, "/"); ok {
		terms, _, _ := strings.Cut(rest, "/")
		event = eventOfTerms(unit, terms)
	}
	event = strings.TrimRight(event, ":")
	// Not every colon starts modifiers: sched:sched_switch is a name.
	if i := strings.LastIndexByte(event, ':'); i >= 0 && consistsOf(event[i+1:], "ukhIGHpPSDWebRX") {
		event = event[:i]
	}
	if event == "" {
		return "samples"
	}
	return event
}

// eventOfTerms picks the name from perf's unit/terms/ syntax.
func eventOfTerms(unit, terms string) string {
	first, _, _ := strings.Cut(terms, ",")
	key, _, isSetting := strings.Cut(first, "=")
	switch {
	case first == "", key == "period", key == "freq", key == "call-graph":
		return unit
	case isSetting:
		return unit + "/" + terms + "/"
	}
	return first
}
