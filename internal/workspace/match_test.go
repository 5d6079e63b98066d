package workspace

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/problem"
)

func TestMisfitIsGivenWithItsShare(t *testing.T) {
	for records, want := range map[string]string{
		"1 gone 0 5\n":                          "100% of",
		"1 main 0 3\n1 sieve 0 3\n1 gone 0 2\n": "25% of",
	} {
		f := newFolder(t, "app")
		f.write("app.fdata", []byte("no_lbr\n"+records))
		f.Settings.Binaries = []string{"app"}
		warnings := f.load().Warnings
		if !slices.ContainsFunc(warnings, func(w problem.Problem) bool { return w.Code == codeMismatch && strings.HasPrefix(w.Message, want) }) {
			t.Errorf("%q: warnings %v, want a mismatch of %s the profile", records, warnings, want)
		}
	}
}
