package cli

import (
	"context"
	"errors"
	"testing"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
)

func TestPanicBecomesAMessage(t *testing.T) {
	err := runE(func(context.Context, []string) error { panic("oops") })(&cobra.Command{Use: "report"}, nil)
	if _, ok := errors.AsType[inputError](err); !ok || problem.From(err).Message != "report: internal error: oops" {
		t.Errorf("got %#v", err)
	}
}
