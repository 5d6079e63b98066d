package remote

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/testkit/servertest"
)

// choose returns the query that a label stands for.
func choose(t *testing.T, address string, part Part, label string) string {
	t.Helper()
	_, choices, err := Choices(t.Context(), address, part)
	i := slices.IndexFunc(choices, func(c Choice) bool { return c.Label == label })
	if i < 0 {
		t.Fatalf("the %s of %s has no choice %q: %v, %v", part, address, label, choices, err)
	}
	return choices[i].Query
}

func TestChoicesMakeAQuery(t *testing.T) {
	for start, label := range map[string]string{servertest.Pyroscope(t, nil): "service_name", servertest.Parca(t, nil, false): "job"} {
		address, _, _ := strings.Cut(start, "?")
		got := choose(t, choose(t, choose(t, address, Service, "jobs"), Type, "cpu"), Period, "Live")
		if want := start + "{" + label + `="jobs"}&last=15m&every=1m`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestChoiceReplacesOnePart(t *testing.T) {
	start := servertest.Pyroscope(t, map[string]*pprof.Profile{"v1": nil, "a&b%20": nil})
	for _, c := range []struct {
		from        string
		part        Part
		label, want string
	}{
		{`{}&last=2h`, Revision, "v1", `{service_git_ref="v1"}&last=2h`},
		{`{service_git_ref="v1", a="b"}`, Revision, "a&b%20", `{a="b",service_git_ref="a%26b%2520"}`},
		{`{a="b",service_git_ref="v1",c="d"}`, Revision, "All revisions", `{a="b",c="d"}`},
		{`{a="b"}&from=2026-01-30T10:00:00Z&every=1m`, Period, "The last hour", `{a="b"}&last=1h`},
		{`{service_git_ref="v1"}&last=90m`, Baseline, "A day earlier", `{}&last=1h30m&ago=24h`},
		{`{}&ago=10s`, Baseline, "The period before", `{}&last=1h&ago=1h0m10s`},
		{`{}&to=2026-01-30T10:00:00Z`, Baseline, "The period before", `{}&from=2026-01-30T08:00:00Z&to=2026-01-30T09:00:00Z`},
	} {
		got := choose(t, start+c.from, c.part, c.label)
		if _, err := parseQuery(got, time.Now()); err != nil || got != start+c.want {
			t.Errorf("%s of %s gives %s, want %s; %v", c.label, c.from, got, c.want, err)
		}
	}
}

func TestChoicesSayWhatIsWrong(t *testing.T) {
	for status, want := range map[int]string{http.StatusUnauthorized: "credentials-needed", http.StatusOK: "query-empty", http.StatusBadGateway: "fetch-failed"} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "{}", status) })
		if _, _, err := Choices(t.Context(), "pyroscope+"+server, Type); err == nil || problem.From(err).Code != want {
			t.Errorf("status %d gives %#v, want %s", status, err, want)
		}
	}
}

func TestShortName(t *testing.T) {
	for query, want := range map[string]string{
		`a:cpu:b{service_name="shop",service_git_ref="` + strings.Repeat("0123456789", 4) + `"}&last=1h`: "shop 0123456 last=1h",
		`a:cpu:b{job!="shop"}`: "cpu",
	} {
		if got := ShortName("parca+http://ann:secret@localhost/?query=" + query); got != want {
			t.Errorf("%s is called %q, want %q", query, got, want)
		}
	}
}
