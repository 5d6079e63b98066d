package bat_test

import (
	"fmt"
	"log"
	"os"

	"github.com/hotlens/hotlens/bat"
)

// A sample fell in the cold part of a function that BOLT split. The note leads
// back to its offset in the function as the compiler wrote it.
func Example() {
	// A program reads the section bat.SectionName and the symbols with debug/elf.
	note, err := os.ReadFile("testdata/22-x86_64.note")
	if err != nil {
		log.Fatal(err)
	}
	table, err := bat.Decode(note, []bat.Symbol{
		{Name: "first", Address: 0x60000c, Size: 48},
		{Name: "first.cold.0", Address: 0x600140, Size: 39},
	})
	if err != nil {
		log.Fatal(err)
	}
	const sampled = 0x60014a
	fragment := table.Fragment(sampled)
	fmt.Printf("%s code of %s+%#x\n", fragment.Kind, fragment.Parent.Name, fragment.Input(sampled))
	// Output: cold code of first+0x33
}
