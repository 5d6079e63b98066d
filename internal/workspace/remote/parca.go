package remote

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/protobuf"
)

// parca speaks to the JSON gateway, and in gRPC-Web for what is too large for that.
type parca struct{ query }

func (p parca) merge(ctx context.Context) (a Answer, err error) {
	var answer struct{ Pprof []byte }
	err = p.callJSON(ctx, "api/profiles/query", url.Values{
		"mode": {"MODE_MERGE"}, "report_type": {"REPORT_TYPE_PPROF"}, "merge.query": {p.profileType + p.selector},
		"merge.start": {parcaTime(p.from)}, "merge.end": {parcaTime(p.to)},
	}, nil, &answer)
	if refusal, ok := errors.AsType[serverError](err); ok && refusal.status == http.StatusTooManyRequests && strings.Contains(refusal.text, "larger than max") {
		answer.Pprof, err = p.mergeLarge(ctx)
	}
	if err != nil || len(answer.Pprof) == 0 {
		return a, err
	}
	if a, err = repairParcaProfile(answer.Pprof); err != nil {
		return a, fmt.Errorf("the profile in the answer is damaged: %w", err)
	}
	return a, nil
}

func parcaTime(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// frameHeader is the size of a gRPC-Web frame's flags and length.
const frameHeader = 5

// mergeLarge asks in gRPC-Web, since the JSON gateway refuses an answer of more than 4 MiB.
func (p parca) mergeLarge(ctx context.Context) ([]byte, error) {
	const modeMerge, reportPprof = 2, 1
	timestamp := func(t time.Time) protobuf.Message {
		return protobuf.Message{}.Int(1, t.Unix()).Int(2, int64(t.Nanosecond()))
	}
	merge := protobuf.Message{}.Bytes(1, []byte(p.profileType+p.selector)).Bytes(2, timestamp(p.from)).Bytes(3, timestamp(p.to))
	request := protobuf.Message{}.Int(1, modeMerge).Bytes(3, merge).Int(5, reportPprof)
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)
	data, header, err := p.call(ctx, "parca.query.v1alpha1.QueryService/Query", nil, "application/grpc-web+proto", frame)
	if err != nil {
		return nil, err
	}
	if status := header.Get("Grpc-Status"); status != "" && status != "0" {
		return nil, errors.New("the query failed: " + credentialsFor(p.server).quote(unescape("", header.Get("Grpc-Message"))))
	}
	return pprofInFrame(data)
}

func pprofInFrame(data []byte) ([]byte, error) {
	const pprofField = 6
	if len(data) < frameHeader || data[0] != 0 || uint64(binary.BigEndian.Uint32(data[1:])) > uint64(len(data)-frameHeader) {
		return nil, errors.New("the answer has no whole message")
	}
	profile, err := protobuf.Find(data[frameHeader:][:binary.BigEndian.Uint32(data[1:])], pprofField)
	if err != nil {
		return nil, errNotAServer
	}
	return profile, nil
}

func (p parca) types(ctx context.Context) (types []string, err error) {
	var answer struct {
		Types []struct {
			Name, SampleType, SampleUnit, PeriodType, PeriodUnit string
			Delta                                                bool
		}
	}
	err = p.callJSON(ctx, "api/profiles/types", nil, nil, &answer)
	for _, t := range answer.Types {
		parts := []string{t.Name, t.SampleType, t.SampleUnit, t.PeriodType, t.PeriodUnit}
		if t.Delta {
			parts = append(parts, "delta")
		}
		types = append(types, strings.Join(parts, ":"))
	}
	return types, err
}

func (p parca) labels(ctx context.Context) ([]string, error) {
	var answer struct{ LabelNames []string }
	err := p.callJSON(ctx, "api/profiles/labels", nil, nil, &answer)
	return answer.LabelNames, err
}

func (p parca) values(ctx context.Context, label string) ([]string, error) {
	var answer struct{ LabelValues []string }
	err := p.callJSON(ctx, "api/profiles/labels/"+label+"/values", url.Values{"start": {parcaTime(p.from)}, "end": {parcaTime(p.to)}}, nil, &answer)
	return answer.LabelValues, err
}
