package discover

// Listed returns the files whose names match, if some question has had the tree listed. It lists nothing itself.
func (f *Finder) Listed(matches func(name string) bool) (paths []string, ok bool) {
	f.mu.Lock()
	walked := f.walked
	f.mu.Unlock()
	if !walked {
		return nil, false
	}
	for _, d := range f.tree().folders {
		d.each(func(name string, _ bool) {
			if matches(name) {
				paths = append(paths, d.join(name))
			}
		})
	}
	return paths, true
}
