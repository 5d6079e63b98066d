package servertest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/google/pprof/profile"
	googlev1 "github.com/grafana/pyroscope/api/gen/proto/go/google/v1"
	querierv1 "github.com/grafana/pyroscope/api/gen/proto/go/querier/v1"
	"github.com/grafana/pyroscope/api/gen/proto/go/querier/v1/querierv1connect"
	typesv1 "github.com/grafana/pyroscope/api/gen/proto/go/types/v1"
)

const revisionLabel = "service_git_ref"

// Pyroscope serves one profile for each revision, where "" stands for no label. It returns the start of a query's URL.
func Pyroscope(t testing.TB, byRevision map[string]*profile.Profile) string {
	return "pyroscope+" + Serve(t, PyroscopeHandler(byRevision)) + "/?query=" + PyroscopeType
}

// PyroscopeHandler is the handler that Pyroscope's own API module generates, so the wire format is the real one.
func PyroscopeHandler(byRevision map[string]*profile.Profile) http.HandlerFunc {
	_, handler := querierv1connect.NewQuerierServiceHandler(querier{byRevision: byRevision})
	return handler.ServeHTTP
}

// A querier has the profiles of one service, at all times within Pyroscope's default limits.
type querier struct {
	querierv1connect.UnimplementedQuerierServiceHandler
	byRevision map[string]*profile.Profile
}

// revisions returns those that a selector picks. It knows only terms of equality.
func (q querier) revisions(selector string) []string {
	excludes := func(label, value string) bool {
		return strings.Contains(selector, label) && !strings.Contains(selector, label+`="`+value+`"`)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(q.byRevision)), func(revision string) bool {
		return excludes("service_name", Service) || excludes(revisionLabel, revision)
	})
}

func checkPeriod(start, end int64) error {
	if start == 0 || end == 0 {
		return connect.NewError(connect.CodeInvalidArgument, errors.New("missing time range in the query"))
	}
	if end-start > (24 * time.Hour).Milliseconds() {
		return connect.NewError(connect.CodeInvalidArgument, errors.New("the query time range exceeds the limit (max_query_length)"))
	}
	return nil
}

func (q querier) SelectMergeProfile(_ context.Context, r *connect.Request[querierv1.SelectMergeProfileRequest]) (*connect.Response[googlev1.Profile], error) {
	if err := checkPeriod(r.Msg.Start, r.Msg.End); err != nil {
		return nil, err
	}
	var chosen []*profile.Profile
	for _, revision := range q.revisions(r.Msg.LabelSelector) {
		chosen = append(chosen, labelled(q.byRevision[revision], revision))
	}
	answer := connect.NewResponse(&googlev1.Profile{})
	if tooOld := time.Since(time.UnixMilli(r.Msg.End)) > 7*24*time.Hour; tooOld || len(chosen) == 0 || r.Msg.ProfileTypeID != PyroscopeType {
		return answer, nil
	}
	merged, err := profile.Merge(chosen)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := merged.WriteUncompressed(&encoded); err != nil {
		return nil, err
	}
	return answer, answer.Msg.UnmarshalVT(encoded.Bytes())
}

func (querier) ProfileTypes(_ context.Context, r *connect.Request[querierv1.ProfileTypesRequest]) (*connect.Response[querierv1.ProfileTypesResponse], error) {
	return connect.NewResponse(&querierv1.ProfileTypesResponse{ProfileTypes: []*typesv1.ProfileType{{ID: PyroscopeType}}}), checkPeriod(r.Msg.Start, r.Msg.End)
}

func (querier) LabelNames(_ context.Context, r *connect.Request[typesv1.LabelNamesRequest]) (*connect.Response[typesv1.LabelNamesResponse], error) {
	return connect.NewResponse(&typesv1.LabelNamesResponse{Names: []string{"__name__", revisionLabel, "service_name"}}), checkPeriod(r.Msg.Start, r.Msg.End)
}

func (q querier) LabelValues(_ context.Context, r *connect.Request[typesv1.LabelValuesRequest]) (*connect.Response[typesv1.LabelValuesResponse], error) {
	revisions := slices.DeleteFunc(q.revisions(strings.Join(r.Msg.Matchers, "")), func(revision string) bool { return revision == "" })
	values := map[string][]string{"service_name": {Service}, revisionLabel: revisions}
	return connect.NewResponse(&typesv1.LabelValuesResponse{Names: values[r.Msg.Name]}), checkPeriod(r.Msg.Start, r.Msg.End)
}

// labelled returns a profile as Pyroscope does: with no addresses where it has lines, and the revision in its build IDs.
func labelled(p *profile.Profile, revision string) *profile.Profile {
	p = p.Copy()
	for _, l := range p.Location {
		if len(l.Line) > 0 {
			l.Address = 0
		}
	}
	for _, m := range p.Mapping {
		if revision != "" {
			wrapped, _ := json.Marshal(map[string]string{"git_ref": revision, "build_id": m.BuildID})
			m.BuildID = string(wrapped)
		}
	}
	return p
}
