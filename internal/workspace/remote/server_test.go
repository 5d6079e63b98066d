package remote

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/testkit/servertest"
)

func TestQueryAsTypedOrEscaped(t *testing.T) {
	for _, parameters := range []string{
		`query=cpu{a=~"b.+", c="d"}&from=2026-01-30T10:00:00+02:00&to=2026-01-30T09:00:00Z`,
		`query=cpu%7Ba%3D~%22b.%2B%22%2C+c%3D%22d%22%7D&last=1h&ago=1d`,
	} {
		q, err := parseQuery("parca+http://localhost/?"+parameters, time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC))
		if err != nil || q.profileType != "cpu" || q.selector != `{a=~"b.+", c="d"}` || q.from.UTC().Format(time.DateTime) != "2026-01-30 08:00:00" || q.to.Sub(q.from) != time.Hour {
			t.Errorf("%s: %+v, %v", parameters, q, err)
		}
	}
}

func TestFailedQueriesSayWhy(t *testing.T) {
	pyroscope, parca := servertest.Pyroscope(t, nil), servertest.Parca(t, nil, false)
	for address, want := range map[string]string{
		pyroscope + "&last=2d":                  "shorter period",
		pyroscope + "&ago=8d":                   "7 days",
		pyroscope + "&lats=1h":                  "the parameters are",
		pyroscope + "{":                         "closing brace",
		strings.TrimSuffix(parca, ":delta"):     "types: " + servertest.ParcaType,
		strings.Replace(parca, "/?", "/ui?", 1): "web page",
	} {
		_, err := ask(t.Context(), address, "", time.Now())
		if err == nil || !strings.Contains(err.Error()+problem.From(err).Cure, want) {
			t.Errorf("%s: %#v, want %q", address, err, want)
		}
	}
}

func TestListing(t *testing.T) {
	for profileType, address := range map[string]string{servertest.PyroscopeType: servertest.Pyroscope(t, nil), servertest.ParcaType: servertest.Parca(t, nil, false)} {
		l, err := List(t.Context(), address)
		if err != nil || !slices.Equal(l.Types, []string{profileType}) || !slices.Equal(l.Services, []string{"jobs"}) {
			t.Errorf("%+v, %v", l, err)
		}
	}
}

func TestCredentialsStayWithTheirServer(t *testing.T) {
	seen := make(chan string, 10)
	refuse := func(w http.ResponseWriter, r *http.Request) {
		sent := r.Header.Get("Authorization") + r.Header.Get("X-Scope-OrgID")
		seen <- sent
		http.Error(w, "refused "+sent, http.StatusUnauthorized)
	}
	other := serve(t, refuse)
	own := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/moved") {
			http.Redirect(w, r, other, http.StatusTemporaryRedirect)
		} else {
			refuse(w, r)
		}
	})
	expect := func(server string, want ...string) {
		t.Helper()
		_, err := ask(t.Context(), "pyroscope+"+server+"?query=cpu", "", time.Now())
		var got []string
		for len(seen) > 0 {
			got = append(got, <-seen)
		}
		if !slices.Equal(got, want) || err == nil || strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "YW5u") {
			t.Errorf("%s was sent %q, want %q; error %v", server, got, want, err)
		}
	}
	t.Setenv("HOTLENS_SERVER", own)
	t.Setenv("HOTLENS_SERVER_TOKEN", "secret\n")
	t.Setenv("HOTLENS_SERVER_TENANT", "team")
	expect(own, "Bearer secretteam")
	expect(other, "")
	expect(own + "/moved")
	t.Setenv("HOTLENS_SERVER_TOKEN", "")
	t.Setenv("HOTLENS_SERVER_USER", "ann")
	t.Setenv("HOTLENS_SERVER_PASSWORD", "secret")
	expect(own, "Basic YW5uOnNlY3JldA==team")
	t.Setenv("HOTLENS_SERVER", "")
	expect(own, "")
}

func TestRevisionPicksOnlyItsOwnLabel(t *testing.T) {
	byRevision := map[string]*pprof.Profile{}
	for _, revision := range []string{"v1.10", "v2", "v2.1", "abc1234", "def1234000", "def1234111"} {
		byRevision[revision] = &pprof.Profile{
			SampleType: []*pprof.ValueType{{Type: "cpu", Unit: "nanoseconds"}}, PeriodType: &pprof.ValueType{},
			Sample: []*pprof.Sample{{Value: []int64{1}}},
		}
	}
	address := servertest.Pyroscope(t, byRevision)
	for revision, label := range map[string]string{
		"v2": "v2", "def12340": "def1234000", "abc1234567890": "abc1234",
		"v1.1": "", "def1234": "", "": "", // these pick none, so all the revisions stay
	} {
		want := []string{label}
		if label == "" {
			want = slices.Sorted(maps.Keys(byRevision))
		}
		if a, err := ask(t.Context(), address, revision, time.Now()); err != nil || !slices.Equal(a.Revisions, want) {
			t.Errorf("%q: got %q, %v, want %q", revision, a.Revisions, err, want)
		}
	}
}

func TestOnlyAnIntervalComesDue(t *testing.T) {
	address := servertest.Pyroscope(t, nil)
	for parameter, want := range map[string]bool{"": false, "&every=1h": true} {
		p := NewProfiles(t.Context())
		_, _ = p.Get(t.Context(), address+parameter, "")
		if p.ForgetDue(time.Now()) || p.ForgetDue(time.Now().Add(2*time.Hour)) != want {
			t.Errorf("%q comes due at the wrong time", parameter)
		}
	}
}

func TestParcaKeepsOnlySurePlaces(t *testing.T) {
	for stray, want := range map[uint64]uint64{0x90010: 0x5010, 0x6010: 0} {
		m, f := &pprof.Mapping{Start: 0x5000, Limit: 0x6000, BuildID: "ab"}, &pprof.Function{Name: "f", Filename: "a.c"}
		first := []pprof.Line{{Function: f, Line: 4}}
		p := &pprof.Profile{Mapping: []*pprof.Mapping{m}, Location: []*pprof.Location{{Mapping: m, Address: 0x5010, Line: first}, {Mapping: m, Address: stray, Line: first}}}
		dropFirstLines(p)
		warnings := dropStrayAddresses(p)
		if l := p.Location[0]; len(warnings) != 1 || l.Address != want || l.Line[0].Line != 0 || l.Line[0].Function.Name != "f" || p.Location[1].Address != 0 {
			t.Errorf("with a stray at %#x: %+v, %v", stray, l, warnings)
		}
	}
}

func TestParcaRepairKeepsEachSample(t *testing.T) {
	f := &pprof.Function{ID: 7, Name: "f", Filename: "a.go"}
	l := &pprof.Location{ID: 9, Line: []pprof.Line{{Function: f, Line: 4}}}
	p := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "cpu", Unit: "nanoseconds"}}, Function: []*pprof.Function{f}, Location: []*pprof.Location{l}}
	p.Sample = []*pprof.Sample{
		{Location: p.Location, Value: []int64{1}, Label: map[string][]string{"node": {"north"}}},
		{Location: p.Location, Value: []int64{2}},
		{Location: []*pprof.Location{l, l, l}, Value: []int64{3}},
	}
	a, err := ask(t.Context(), servertest.Parca(t, p, false), "", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := pprof.ParseData(a.Data); err != nil || got.String() != p.Copy().String() {
		t.Errorf("got %v, %v, want %v", got, err, p)
	}
}

func FuzzQueryAndFrame(f *testing.F) {
	f.Add("parca+http://localhost/?query=cpu{a=\"b\"}&last=2d", []byte("\x00\x00\x00\x00\x05\x08\x01\x32\x01a"))
	f.Fuzz(func(t *testing.T, address string, frame []byte) {
		if q, err := parseQuery(address, time.Now()); err == nil && !strings.HasSuffix(q.selectorWith("a", "b"), `a="b"}`) {
			t.Errorf("selector %q", q.selector)
		}
		if content, _ := pprofInFrame(frame); len(content) > len(frame) {
			t.Error("more content than frame")
		}
		if samples, rest, err := splitSamples(slices.Clone(frame)); err == nil && len(samples)+len(rest) != len(frame) {
			t.Error("a part of the profile is lost")
		}
	})
}
