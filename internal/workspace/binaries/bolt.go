package binaries

import (
	"fmt"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// A Build is an attribute.Build, and what keeps it from giving lines.
type Build struct {
	*attribute.Build
	Cause *problem.Problem
}

// OpenBuild opens a binary, and if BOLT wrote it, the binary that it was made from.
func (s *Set) OpenBuild(info indexer.Info) (Build, error) {
	b, err := s.Open(info)
	if err != nil {
		return Build{}, err
	}
	if !info.HasBAT {
		return Build{attribute.NewBuild(b.Binary), CauseOf(b.Info())}, nil
	}
	table, err := decodeBAT(b.File)
	if err != nil {
		return Build{attribute.NewBuild(b.Binary), new(problem.From(err))}, nil
	}
	var paired *attribute.Build
	for candidate := range s.Finder.BoltInputs(info, s.Given) {
		input, err := s.Open(candidate)
		if err != nil {
			continue
		}
		if pair, ok := attribute.NewBoltedBuild(b.Binary, table, input.Binary); ok && (paired == nil || input.Info().HasDWARF) {
			paired = pair
			if input.Info().HasDWARF {
				break
			}
		}
	}
	if paired == nil {
		return Build{attribute.NewBuild(b.Binary), CauseOf(b.Info())}, nil
	}
	return Build{paired, CauseOf(paired.Input.Info())}, nil
}

// ReadBAT returns the translation table of a binary that BOLT wrote.
func ReadBAT(path string) (*bat.Table, error) {
	b, err := indexer.Open(path, indexer.Options{})
	if err != nil {
		return nil, Unreadable(path, err)
	}
	defer b.Close()
	return decodeBAT(b)
}

func decodeBAT(b *indexer.Binary) (*bat.Table, error) {
	path := b.Info().Path
	if !b.Info().HasBAT {
		return nil, problem.Problem{Code: CodeNoBAT, Path: path, Message: path + " has no BOLT address translation", Cure: cureNoBAT}
	}
	var symbols []bat.Symbol
	for _, s := range b.Symbols().All() {
		symbols = append(symbols, bat.Symbol{Name: s.Name, Address: addr.Bolted(s.Address), Size: s.Size})
	}
	note, err := b.Section(bat.SectionName)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	table, err := bat.Decode(note, symbols)
	if err != nil {
		return nil, problem.Problem{Code: CodeNoBAT, Path: path, Message: fmt.Sprintf("%s: %v", path, err), Cure: cureNoBAT}
	}
	return table, nil
}
