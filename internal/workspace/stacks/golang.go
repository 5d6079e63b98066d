package stacks

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/objfile/pclntab"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/profile"
)

// goPrograms looks up addresses in the Go programs that wrote a profile, where those are at hand.
type goPrograms struct {
	files    *files
	byModule map[profile.Module]*goProgram // nil for one that was not found
}

type goProgram struct {
	info  indexer.Info
	table *pclntab.Table
}

func (g *goPrograms) locate(m profile.Module, offset uint64) (lines []profile.SourceLine) {
	// If the program is overwritten meanwhile, the profile's own files stand.
	_ = objfile.Guard(func() error {
		p, ok := g.byModule[m]
		if !ok {
			p = g.find(m)
			g.byModule[m] = p
		}
		if p != nil {
			lines = p.locate(offset)
		}
		return nil
	})
	return lines
}

func (g *goPrograms) find(m profile.Module) *goProgram {
	if m.BuildID == "" {
		return nil
	}
	// The search is by name alone, since the profile is usable as it is, and not worth a download.
	for info := range g.files.Finder.Module(profile.Module{Path: m.Path}, g.files.Near, g.files.Given()) {
		if !info.HasGoTable || !discover.SameBuildID(m.BuildID, info.BuildID) {
			continue
		}
		file, err := formats.Map(info.Path)
		if err != nil {
			continue
		}
		g.files.opened = append(g.files.opened, file)
		if table, err := pclntab.Read(file); err == nil {
			return &goProgram{info, table}
		}
	}
	return nil
}

func (p *goProgram) locate(offset uint64) (lines []profile.SourceLine) {
	address, _ := p.info.AddressOf(indexer.FileOffset(offset))
	f := p.table.FunctionAt(uint64(address))
	if f == nil {
		return nil
	}
	for _, frame := range f.Frames(uint64(address)) {
		line := profile.SourceLine{File: frame.File, Line: int32(frame.Line), FunctionLine: int32(frame.StartLine)}
		if frame.Call < 0 && frame.File != f.File() {
			line.FunctionLine = 0
		}
		lines = append(lines, line)
	}
	return lines
}
