package sampleprof

import (
	"errors"
	"fmt"
)

// A TextReader builds a profile from the lines of the text form.
type TextReader struct {
	profile Profile
	open    []*Function // by depth
	promise bool        // the last line gave a total, and nothing has made it up yet
	checked bool        // open[0] has had its checksum
}

// Add takes the next line, which has that number.
func (r *TextReader) Add(number int, text string) error {
	l, err := ParseLine(text)
	switch {
	case err != nil || l.Kind == Ignored:
		return err
	case len(r.open) == 0 && l.Depth > 0:
		return errors.New("the line is indented, but no function has begun")
	case l.Depth > len(r.open):
		return fmt.Errorf("the line is indented by %d spaces, where at most %d can be", l.Depth, len(r.open))
	case l.Depth > maxDepth:
		return fmt.Errorf("calls are nested more than %d deep", maxDepth)
	}
	r.open, r.promise = r.open[:l.Depth], false
	if l.Kind == Header {
		r.begin(number, &l)
		return nil
	}
	f := r.open[l.Depth-1]
	switch l.Kind {
	case Counted:
		record := Record{Site: l.Site, Count: l.Number, Line: number}
		for _, name := range l.Names {
			record.Targets = append(record.Targets, name.Target)
		}
		f.Records = append(f.Records, record)
	case Nested:
		nested := &Function{Name: l.Function().Name, Site: l.Site, Line: number}
		f.Nested = append(f.Nested, nested)
		r.open = append(r.open, nested)
		r.promise = l.Number > 0
	case Checksum:
		f.Checksum, r.profile.Probes, r.checked = l.Number, true, r.checked || l.Depth == 1
	case Attributes:
		r.profile.setAttributes(l.Number)
	}
	return nil
}

func (r *TextReader) begin(number int, l *Line) {
	f := &Function{Name: l.Function().Name, Head: l.Head, Line: number}
	for _, caller := range l.Names[:len(l.Names)-1] {
		f.Caller = &Frame{caller.Name, caller.Site, f.Caller}
	}
	r.profile.Sensitive = r.profile.Sensitive || l.Names[0].Start > 0
	r.profile.Functions = append(r.profile.Functions, f)
	r.open = append(r.open, f)
	r.promise = l.Number > 0
	r.checked = false
}

// Finish returns the profile, or an error if the text shows that it was cut short.
func (r *TextReader) Finish() (*Profile, error) {
	switch {
	case r.promise:
		return nil, fmt.Errorf("%.80s has a total but no counts", r.open[len(r.open)-1].Name)
	case r.profile.Probes && !r.checked:
		return nil, fmt.Errorf("%.80s lacks its %s line", r.open[0].Name, checksumKey)
	}
	return &r.profile, nil
}
