package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/indexer"
)

// A spread is a number of distinct addresses, and of functions that hold them.
type spread struct{ addresses, functions int }

// randomAddresses returns two files of the same addresses, which are the same on
// every run: as pre-aggregated samples, and as llvm-symbolizer reads them.
func (b *bench) randomAddresses(of subject, s spread) (samples, plain string, err error) {
	addresses, err := pickInstructions(of, s)
	if err != nil {
		return "", "", err
	}
	write := func(extension, format string) (string, error) {
		var text []byte
		for _, address := range addresses {
			text = fmt.Appendf(text, format, address)
		}
		path := filepath.Join(b.work, fmt.Sprint(filepath.Base(of.code), "-", s.addresses, extension))
		return path, os.WriteFile(path, text, 0o666)
	}
	if samples, err = write(".preagg", "S %x 1\n"); err != nil {
		return "", "", err
	}
	plain, err = write(".addresses", "%#x\n")
	return samples, plain, err
}

// pickInstructions returns the addresses of random instructions in random functions, ascending.
func pickInstructions(of subject, s spread) ([]uint64, error) {
	binary, err := indexer.Open(of.code, indexer.Options{DebugFile: of.debug})
	if err != nil {
		return nil, err
	}
	defer binary.Close()
	random := rand.New(rand.NewPCG(1, 1))

	symbols := binary.Symbols()
	var functions [][]indexer.Instruction
	for _, i := range random.Perm(len(symbols.All())) {
		symbol := &symbols.All()[i]
		if symbol.Size == 0 || symbols.At(symbol.Address) != symbol {
			continue
		}
		code, err := binary.AppendInstructions(nil, *symbol, nil)
		if err != nil || len(code) == 0 {
			continue
		}
		random.Shuffle(len(code), func(i, j int) { code[i], code[j] = code[j], code[i] })
		functions = append(functions, code)
		if len(functions) == s.functions {
			break
		}
	}

	// Each function gives one in turn, so that the large ones do not crowd out the rest.
	var addresses []uint64
	for turn := 0; len(addresses) < s.addresses; turn++ {
		functions = slices.DeleteFunc(functions, func(code []indexer.Instruction) bool { return len(code) == turn })
		if len(functions) == 0 {
			return nil, fmt.Errorf("%d functions of %s have fewer than %d instructions", s.functions, of.code, s.addresses)
		}
		for _, code := range functions[:min(len(functions), s.addresses-len(addresses))] {
			addresses = append(addresses, uint64(code[turn].Address))
		}
	}
	slices.Sort(addresses)
	return addresses, nil
}
