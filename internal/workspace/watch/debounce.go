package watch

import "time"

// A burst is a run of changes to one file.
type burst struct {
	first, last time.Time
	pending     bool // it has changed since the last report
}

// A debouncer decides when changes are worth reporting.
type debouncer struct {
	timing timing
	bursts map[string]*burst
	oldest time.Time // of the unreported changes; zero if there are none
}

func (d *debouncer) note(path string, now time.Time) {
	b := d.bursts[path]
	if b == nil || !b.pending && now.Sub(b.last) > d.timing.maxQuiet {
		b = &burst{first: now}
		d.bursts[path] = b
	}
	b.last, b.pending = now, true
	if d.oldest.IsZero() {
		d.oldest = now
	}
}

// due returns when to report if nothing more happens: once all files are quiet,
// or maxDelay has passed. A file that has been changing for longer than that does not delay the others.
func (d *debouncer) due() (time.Time, bool) {
	var settled, busy time.Time
	for _, b := range d.bursts {
		if !b.pending {
			continue
		}
		// The longer a writer has been at work, the likelier it is that a pause is not the end.
		age := b.last.Sub(b.first)
		quiet := b.last.Add(min(d.timing.minQuiet+age/2, d.timing.maxQuiet))
		if age < d.timing.maxDelay {
			settled = later(settled, quiet)
		} else {
			busy = later(busy, quiet)
		}
	}
	if settled.IsZero() {
		settled = busy
	}
	if limit := d.oldest.Add(d.timing.maxDelay); limit.Before(settled) {
		settled = limit
	}
	return settled, !d.oldest.IsZero()
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (d *debouncer) isDue(now time.Time) bool {
	due, ok := d.due()
	return ok && !due.After(now)
}

func (d *debouncer) paths() []string {
	var paths []string
	for path, b := range d.bursts {
		if b.pending {
			paths = append(paths, path)
		}
	}
	return paths
}

// clear records that the changes so far have been reported.
func (d *debouncer) clear(now time.Time) {
	d.oldest = time.Time{}
	for path, b := range d.bursts {
		b.pending = false
		if now.Sub(b.last) >= d.timing.maxQuiet {
			delete(d.bursts, path)
		}
	}
}
