package pclntab

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/hotlens/hotlens/internal/objfile"
)

// A module is what the table needs of the runtime's moduledata.
type module struct {
	text         uint64
	functionData []byte
}

// The indexes of moduledata's words. It starts with the addresses of the table and of the table's names.
const (
	wordText         = 22
	wordTypes        = 37
	wordFunctionData = 40
	moduleWords      = 41
)

// findModule searches the data sections for moduledata, which has no symbol in a stripped program.
func findModule(f objfile.File, table, names uint64) (module, error) {
	for _, name := range []string{".go.module", ".noptrdata", ".data"} {
		s := f.Section(name)
		if s == nil {
			continue
		}
		content, err := f.Content(context.Background(), name)
		if err != nil {
			return module{}, err
		}
		// In a position-independent program, a linker may leave addresses to the relocations.
		relocations, err := f.Relocations(func(address uint64) bool { return address-s.Address < s.Size })
		if err != nil {
			return module{}, err
		}
		at := func(i int) uint64 {
			if value := binary.LittleEndian.Uint64(content[i*wordSize:]); value != 0 {
				return value
			}
			return relocations[s.Address+uint64(i)*wordSize].Addend
		}
		for i := 0; i+moduleWords <= len(content)/wordSize; i++ {
			if at(i) != table || at(i+1) != names {
				continue
			}
			// The types end after they start, and the function data follows the start of the constants.
			if at(i+wordTypes) > at(i+wordTypes+1) || at(i+wordFunctionData-1) > at(i+wordFunctionData) {
				return module{}, errors.New("the runtime describes its module in a layout that is not known")
			}
			data, err := contentAt(f, at(i+wordFunctionData))
			return module{at(i + wordText), data}, err
		}
	}
	return module{}, errors.New("the runtime's description of its module was not found")
}

// contentAt returns the bytes from an address to the end of its section.
func contentAt(f objfile.File, address uint64) ([]byte, error) {
	for _, s := range f.Header().Sections {
		if s.IsLoaded() && s.InFile && address-s.Address < s.Size {
			content, err := f.Content(context.Background(), s.Name)
			return from(content, address-s.Address), err
		}
	}
	return nil, errors.New("the runtime's function data is in no section")
}
