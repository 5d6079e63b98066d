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
		file.Lines, file.Functions = nil, nil
		for _, l := range f.Lines {
			line := *l
			line.Stale = true
			file.Lines = append(file.Lines, &line)
		}
		for _, fn := range f.Functions {
			file.Functions = append(file.Functions, functions[fn])
		}
		stale.Files[path] = file
	}
	return &stale
}
