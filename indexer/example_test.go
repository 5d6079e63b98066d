package indexer_test

import (
	"context"
	"fmt"
	"log"
	"path"

	"github.com/hotlens/hotlens/indexer"
)

// This example finds the source of an address, with the calls that were inlined there.
func Example() {
	binary, err := indexer.Open("testdata/debug/cases/gcc/app", indexer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer binary.Close()

	locations, err := binary.Locate(context.Background(), []indexer.Address{0x297}, nil)
	if err != nil {
		log.Fatal(err)
	}
	// The first scope is the innermost inlined function, and each parent is its caller.
	position := locations.Of[0].Position
	for scope := locations.Of[0].Scope; scope != nil; scope = scope.Parent {
		fmt.Printf("%s at %s:%d\n", scope.Function.Symbol, path.Base(position.File.Path), position.Line)
		position = scope.Call
	}
	// Output:
	// rotate at mix.h:8
	// mix at mix.h:14
	// step at main.c:16
}
