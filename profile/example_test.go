package profile_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/hotlens/hotlens/profile"
)

// Read tells the format from the content. This is an fdata file of samples.
func Example() {
	file := strings.NewReader("no_lbr cpu-clock:u:\n1 parse 1c 7\n1 checksum 24 34\n")
	p, err := profile.Read(context.Background(), file, file.Size())
	if err != nil {
		log.Fatal(err)
	}
	series := p.Series[0]
	fmt.Println(p.Format, series.Metric)
	for _, sample := range series.Samples {
		place := p.Places[sample.Stack[0]]
		fmt.Printf("%s+%#x: %d\n", place.Symbol, place.Offset, sample.Weight)
	}
	// Output:
	// fdata cpu-clock
	// parse+0x1c: 7
	// checksum+0x24: 34
}
