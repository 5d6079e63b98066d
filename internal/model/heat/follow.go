package heat

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// Edits gives, for a file's path, the map from its Source to another version
// of it; nil for a file that is unchanged. Its methods return copies.
type Edits func(path string) *linemap.Map

// Follow returns the same heat in the lines of other versions of its files.
// Changed lines become stale, and the weight of removed ones unattributed.
// current returns nil for a file that is unchanged.
func (h *Heat) Follow(current func(*File) *linemap.Text) *Heat {
	sources, changes := map[string]*linemap.Text{}, map[string]*linemap.Map{}
	for path, f := range h.Files {
		now := current(f)
		if m := linemap.NewMap(f.Source, now); m != nil {
			sources[path], changes[path] = now, m
		}
	}
	if len(changes) == 0 {
		return h
	}
	edits := Edits(func(path string) *linemap.Map { return changes[path] })

	followed := *h
	followed.Unattributed = map[symbolized.Reason]uint64{}
	maps.Copy(followed.Unattributed, h.Unattributed)
	followed.Functions = make([]*Function, len(h.Functions))
	functions := make(map[*Function]*Function, len(h.Functions))
	for i, fn := range h.Functions {
		followed.Functions[i] = edits.Function(fn)
		functions[fn] = followed.Functions[i]
	}
	followed.InlinedFunctions = nil
	for _, fn := range h.InlinedFunctions {
		followed.InlinedFunctions = append(followed.InlinedFunctions, edits.Function(fn))
	}
	var removedOwn uint64
	followed.Files = make(map[string]*File, len(h.Files))
	for path, f := range h.Files {
		moved, removed := edits.file(f, functions)
		moved.Source = cmp.Or(sources[path], f.Source)
		followed.Files[path] = moved
		saturate.Grow(&removedOwn, f.Own()-moved.Own())
		if removed > 0 {
			followed.Unattributed[symbolized.LineRemoved] = saturate.Add(followed.Unattributed[symbolized.LineRemoved], removed)
		}
	}
	if removedOwn > 0 {
		saturate.Grow(&followed.NotOwn, removedOwn)
		followed.NotOwnBy = append(slices.Clone(h.NotOwnBy), Part{Reason: symbolized.LineRemoved, Weight: removedOwn})
		slices.SortStableFunc(followed.NotOwnBy, func(a, b Part) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	followed.IndexInlined()
	return &followed
}

// file also returns the weight of the lines that were removed.
func (e Edits) file(f *File, functions map[*Function]*Function) (moved *File, removed uint64) {
	moved = new(*f)
	moved.Lines, moved.Unknown, moved.Uncounted, moved.Functions = nil, nil, nil, nil
	for _, l := range f.Lines {
		if now := e.Line(l); now != nil {
			moved.Lines = append(moved.Lines, now)
		} else {
			saturate.Grow(&removed, l.Weight)
		}
	}
	for _, l := range f.Uncounted {
		if now := e.Line(l); now != nil {
			moved.Uncounted = append(moved.Uncounted, now)
		}
	}
	for _, n := range f.Unknown {
		if now, fate := e(f.Path).Line(n); fate != linemap.Removed {
			moved.Unknown = append(moved.Unknown, now)
		}
	}
	for _, fn := range f.Functions {
		now := functions[fn]
		if now == nil {
			now = e.Function(fn)
		}
		if now.Line > 0 {
			moved.Functions = append(moved.Functions, now)
		}
	}
	slices.SortFunc(moved.Lines, func(a, b *Line) int { return cmp.Compare(a.Line, b.Line) })
	slices.Sort(moved.Unknown)
	slices.SortStableFunc(moved.Functions, func(a, b *Function) int { return cmp.Compare(a.Line, b.Line) })
	return moved, removed
}

// Position returns where p is now: nowhere if its line was removed.
func (e Edits) Position(p Position) (Position, linemap.Fate) {
	if p.Line == 0 {
		return p, linemap.Kept
	}
	n, fate := e(p.Path).Line(p.Line)
	if fate == linemap.Removed {
		return Position{}, fate
	}
	return Position{p.Path, n}, fate
}

// Line returns l and its links as they are now, or nil if it was removed.
func (e Edits) Line(l *Line) *Line {
	at, fate := e.Position(l.Position)
	if fate == linemap.Removed {
		return nil
	}
	now := *l
	now.Position = at
	now.Stale = l.Stale || fate == linemap.Changed
	now.Calls = e.calls(l.Calls)
	now.Copies = slices.Clone(l.Copies)
	for i, c := range l.Copies {
		// A copy whose call was removed is still an inlined one.
		now.Copies[i].InlinedAt, fate = e.Position(c.InlinedAt)
		if fate == linemap.Removed {
			now.Copies[i].InlinedAt.Path = c.InlinedAt.Path
		}
	}
	now.Branches = slices.Clone(l.Branches)
	for i, b := range l.Branches {
		ways := slices.Clone(b.Ways)
		for k := range ways {
			ways[k].To, _ = e.Position(ways[k].To)
		}
		now.Branches[i].Ways = ways
	}
	return &now
}

// Function returns fn and its links as they are now. It is stale if its
// declaration, or a line that its weight is on, was changed or removed.
func (e Edits) Function(fn *Function) *Function {
	now := *fn
	var fate linemap.Fate
	now.Position, fate = e.Position(fn.Position)
	now.Stale = fn.Stale || fate != linemap.Kept
	now.Callers = e.calls(fn.Callers)
	var selfChanged, ownChanged bool
	now.Lines, selfChanged = e.shares(fn.Lines)
	now.OwnLines, ownChanged = e.shares(fn.OwnLines)
	now.Stale = now.Stale || selfChanged || ownChanged
	return &now
}

func (e Edits) shares(shares []Share) (moved []Share, changed bool) {
	moved = slices.Grow(moved, len(shares))
	for _, share := range shares {
		var fate linemap.Fate
		share.Position, fate = e.Position(share.Position)
		changed = changed || fate != linemap.Kept
		if fate != linemap.Removed {
			moved = append(moved, share)
		}
	}
	return moved, changed
}

func (e Edits) calls(calls []Call) []Call {
	moved := slices.Clone(calls)
	for i := range moved {
		moved[i].At, _ = e.Position(moved[i].At)
	}
	return moved
}
