// Package e2e tests the built hotlens binary, as a user would run it.
package e2e

import (
	"log"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// workshop builds hotlens and the test programs once for all tests.
var workshop *toolchain.Workshop

func TestMain(m *testing.M) {
	var err error
	if workshop, err = toolchain.NewWorkshop(); err != nil {
		log.Fatal(err)
	}
	defer workshop.Close()
	m.Run()
}
