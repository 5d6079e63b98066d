package heat

// AllStale returns the same heat with every line and function stale.
func (h *Heat) AllStale() *Heat {
	stale := *h
	stale.Functions, stale.Files = nil, make(map[string]*File, len(h.Files))
	functions := make(map[*Function]*Function, len(h.Functions))
	for _, fn := range h.Functions {
		functions[fn] = new(*fn)
		functions[fn].Stale = true
		stale.Functions = append(stale.Functions, functions[fn])
	}
	for path, f := range h.Files {
		file := new(*f)
		file.Lines, file.Uncounted, file.Functions = staleLines(f.Lines), staleLines(f.Uncounted), nil
		for _, fn := range f.Functions {
			file.Functions = append(file.Functions, functions[fn])
		}
		stale.Files[path] = file
	}
	stale.InlinedFunctions = nil
	for _, fn := range h.InlinedFunctions {
		fn = new(*fn)
		fn.Stale = true
		stale.InlinedFunctions = append(stale.InlinedFunctions, fn)
	}
	stale.IndexInlined()
	return &stale
}

func staleLines(lines []*Line) (stale []*Line) {
	for _, l := range lines {
		l = new(*l)
		l.Stale = true
		stale = append(stale, l)
	}
	return stale
}
