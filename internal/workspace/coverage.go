package workspace

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

func (o Offer) isCoverage() bool { return profile.Format(o.Format).IsCoverage() }

// countsBlocks reports whether a symbol has the lines of Go's coverage, whose blocks span blank lines and comments too.
func countsBlocks(p *symbolized.Profile, symbol *symbolized.SymbolCounts) bool {
	return p.Metric.Method == symbolized.Coverage && symbol.Symbol.Name == "" && strings.HasSuffix(symbol.Symbol.File, ".go")
}

// locationsWithCode returns the locations of a symbol that say where its file has code. Of a block, only its start does.
func locationsWithCode(p *symbolized.Profile, symbol *symbolized.SymbolCounts) []indexer.Location {
	if !countsBlocks(p, symbol) {
		return symbol.Locations
	}
	return slices.DeleteFunc(slices.Clone(symbol.Locations), func(l indexer.Location) bool { return l.Column == 0 })
}

// dropLinesWithoutCode takes the counts of blocks off their blank lines and comments, once the sources are known.
func dropLinesWithoutCode(p *symbolized.Profile) {
	if p.Metric.Method != symbolized.Coverage {
		return
	}
	sources := map[*indexer.File]symbolized.Source{}
	for _, source := range p.Sources {
		sources[source.Recorded] = source
	}
	for _, symbol := range p.Symbols {
		if !countsBlocks(p, symbol) {
			continue
		}
		for i, at := range symbol.Locations {
			source := sources[at.File]
			if source.Text == nil || source.Unsure {
				continue
			}
			text := source.Text.Line(int(at.Line))
			if at.Column > 0 { // the block of a case starts after the colon, and does not tell how often the case was tested
				text = text[min(int(at.Column)-1, len(text)):]
			}
			if text = strings.TrimSpace(text); text == "" || strings.HasPrefix(text, "//") {
				symbol.Sites[i], symbol.Locations[i].Line = symbolized.Site{}, 0
			}
		}
	}
}
