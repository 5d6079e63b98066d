package workspace

import (
	"fmt"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// A build is an attribute.Build, and what keeps it from giving lines.
type build struct {
	*attribute.Build
	flaw *problem.Problem
}

// openBuild opens a binary, and if BOLT wrote it, the binary that it was made from.
func (a *attempt) openBuild(info indexer.Info) (build, error) {
	b, err := a.open(info)
	if err != nil {
		return build{}, err
	}
	if !info.HasBAT {
		return build{attribute.NewBuild(b.Binary), flawOf(b.Info())}, nil
	}
	table, err := decodeBAT(b.file)
	if err != nil {
		return build{attribute.NewBuild(b.Binary), new(problem.From(err))}, nil
	}
	var paired *attribute.Build
	for candidate := range a.finder.BoltInputs(info, a.given) {
		input, err := a.open(candidate)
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
		return build{attribute.NewBuild(b.Binary), flawOf(b.Info())}, nil
	}
	return build{paired, flawOf(paired.Input.Info())}, nil
}

// ReadBAT returns the translation table of a binary that BOLT wrote.
func ReadBAT(path string) (*bat.Table, error) {
	b, err := indexer.Open(path, indexer.Options{})
	if err != nil {
		return nil, unreadableBinary(path, err)
	}
	defer b.Close()
	return decodeBAT(b)
}

func decodeBAT(b *indexer.Binary) (*bat.Table, error) {
	path := b.Info().Path
	if !b.Info().HasBAT {
		return nil, problem.Problem{Code: codeNoBAT, Path: path, Message: path + " has no BOLT address translation", Cure: cureNoBAT}
	}
	var symbols []bat.Symbol
	for _, s := range b.Symbols().All() {
		symbols = append(symbols, bat.Symbol{Name: s.Name, Address: addr.Bolted(s.Address), Size: s.Size})
	}
	note, err := b.Section(bat.SectionName)
	if err != nil {
		return nil, unreadableBinary(path, err)
	}
	table, err := bat.Decode(note, symbols)
	if err != nil {
		return nil, problem.Problem{Code: codeNoBAT, Path: path, Message: fmt.Sprintf("%s: %v", path, err), Cure: cureNoBAT}
	}
	return table, nil
}
