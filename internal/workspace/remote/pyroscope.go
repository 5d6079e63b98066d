package remote

import (
	"context"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/protobuf"
)

const (
	pyroscopeService = "querier.v1.QuerierService/"
	// pyroscopeLookback is how far back Pyroscope looks by default. It drops the rest of a period in silence.
	pyroscopeLookback = 7 * 24 * time.Hour
)

// pyroscope speaks the Connect protocol.
type pyroscope struct{ query }

func (p pyroscope) merge(ctx context.Context) (a Answer, err error) {
	request := protobuf.Message{}.Bytes(1, []byte(p.profileType)).Bytes(2, []byte(p.selector)).Int(3, p.from.UnixMilli()).Int(4, p.to.UnixMilli())
	data, _, err := p.call(ctx, pyroscopeService+"SelectMergeProfile", nil, "application/proto", request)
	if err != nil {
		return a, err
	}
	if time.Since(p.from) > pyroscopeLookback+maxCall {
		a.Warnings = append(a.Warnings, problem.Problem{
			Code: "period-clipped", Message: "the period starts over 7 days ago, and by default Pyroscope leaves out what is older without saying so",
			Cure: "Choose a later period, unless the server's max_query_lookback is longer.",
		})
	}
	if sample, err := protobuf.Find(data, sampleField); err != nil {
		return a, errNotAServer
	} else if sample == nil {
		return a, nil
	}
	a.Data = data
	a.Revisions, _ = p.values(ctx, RevisionLabel) // the profile is of use without them
	return a, nil
}

func (p pyroscope) types(ctx context.Context) (types []string, err error) {
	var answer struct{ ProfileTypes []struct{ ID string } }
	err = p.callJSON(ctx, pyroscopeService+"ProfileTypes", nil, map[string]any{"start": p.from.UnixMilli(), "end": p.to.UnixMilli()}, &answer)
	for _, t := range answer.ProfileTypes {
		types = append(types, t.ID)
	}
	return types, err
}

func (p pyroscope) labels(ctx context.Context) ([]string, error) {
	return p.names(ctx, "LabelNames", map[string]any{})
}

func (p pyroscope) values(ctx context.Context, label string) ([]string, error) {
	return p.names(ctx, "LabelValues", map[string]any{"name": label})
}

func (p pyroscope) names(ctx context.Context, method string, request map[string]any) ([]string, error) {
	request["start"], request["end"] = p.from.UnixMilli(), p.to.UnixMilli()
	if p.selector != "{}" {
		request["matchers"] = []string{p.selector}
	}
	var answer struct{ Names []string }
	err := p.callJSON(ctx, pyroscopeService+method, nil, request, &answer)
	return answer.Names, err
}
