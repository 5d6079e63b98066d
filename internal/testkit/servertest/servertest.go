// Package servertest has fakes of Pyroscope and Parca, on loopback. They share no code with the client.
package servertest

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
)

// The one profile type that each fake has.
const (
	PyroscopeType = "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
	ParcaType     = PyroscopeType + ":delta"
)

// Pyroscope serves one profile for each revision, where "" stands for no label. It returns the start of a query's URL.
func Pyroscope(t *testing.T, byRevision map[string]*profile.Profile) string {
	const service = "POST /querier.v1.QuerierService/"
	mux := http.NewServeMux()
	mux.HandleFunc(service+"SelectMergeProfile", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		numbers, texts := decode(body)
		if r.Header.Get("Content-Type") != "application/proto" || numbers[3] == 0 || numbers[4]-numbers[3] > 24*60*60*1000 {
			http.Error(w, `{"code":"invalid_argument","message":"the query time range exceeds the limit (max_query_length)"}`, http.StatusBadRequest)
			return
		}
		var chosen []*profile.Profile
		for revision, p := range byRevision {
			if texts[1] == PyroscopeType && (!strings.Contains(texts[2], "service_git_ref") || strings.Contains(texts[2], `service_git_ref="`+revision+`"`)) {
				chosen = append(chosen, labelled(p, revision))
			}
		}
		if merged, err := merge(chosen); err == nil && merged != nil {
			_ = merged.WriteUncompressed(w)
		}
	})
	mux.HandleFunc(service+"ProfileTypes", reply(`{"profileTypes":[{"ID":"`+PyroscopeType+`"}]}`))
	mux.HandleFunc(service+"LabelNames", reply(`{"names":["__name__","service_name"]}`))
	mux.HandleFunc(service+"LabelValues", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Name string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		values := map[string][]string{"service_name": {"jobs"}}
		for revision := range byRevision {
			if revision != "" {
				values["service_git_ref"] = append(values["service_git_ref"], revision)
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"names": values[request.Name]})
	})
	return "pyroscope+" + Serve(t, mux.ServeHTTP) + "/?query=" + PyroscopeType
}

func merge(profiles []*profile.Profile) (*profile.Profile, error) {
	if len(profiles) == 0 {
		return nil, nil
	}
	return profile.Merge(profiles)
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

// Parca serves a profile, through a gateway that refuses it if it is large. It returns the start of a query's URL.
func Parca(t *testing.T, p *profile.Profile, isLarge bool) string {
	answer := func(query string) []byte {
		var zipped bytes.Buffer
		if strings.HasPrefix(query, ParcaType+"{") {
			_ = p.Copy().Write(&zipped)
		} else {
			_ = new(profile.Profile).Write(&zipped)
		}
		return zipped.Bytes()
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/", reply("<!doctype html><html></html>"))
	mux.HandleFunc("GET /api/profiles/query", func(w http.ResponseWriter, r *http.Request) {
		if _, err := time.Parse(time.RFC3339, r.FormValue("merge.start")); err != nil || r.FormValue("mode") != "MODE_MERGE" {
			http.Error(w, `{"code":3,"message":"failed to parse query"}`, http.StatusBadRequest)
		} else if isLarge {
			http.Error(w, `{"code":8,"message":"grpc: received message larger than max"}`, http.StatusTooManyRequests)
		} else {
			_ = json.NewEncoder(w).Encode(map[string]any{"pprof": answer(r.FormValue("merge.query")), "total": "0"})
		}
	})
	mux.HandleFunc("POST /parca.query.v1alpha1.QueryService/Query", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		numbers, texts := decode(body[5:])
		if numbers[1] != 2 || numbers[5] != 1 {
			w.Header().Set("Grpc-Status", "3")
			return
		}
		_, merge := decode([]byte(texts[3]))
		zipped := answer(merge[1])
		response := append(binary.AppendUvarint([]byte{6<<3 | 2}, uint64(len(zipped))), zipped...)
		_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(response))), response...))
		_, _ = io.WriteString(w, "\x80\x00\x00\x00\x10grpc-status: 0\r\n")
	})
	mux.HandleFunc("GET /api/profiles/types", reply(`{"types":[{"name":"process_cpu","sampleType":"cpu","sampleUnit":"nanoseconds","periodType":"cpu","periodUnit":"nanoseconds","delta":true}]}`))
	mux.HandleFunc("GET /api/profiles/labels", reply(`{"labelNames":["job"]}`))
	mux.HandleFunc("GET /api/profiles/labels/job/values", reply(`{"labelValues":["jobs"]}`))
	return "parca+" + Serve(t, mux.ServeHTTP) + "/?query=" + ParcaType
}

// Serve runs a server until the test ends, and returns its URL.
func Serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func reply(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

// decode returns the fields of a protocol buffer by their numbers.
func decode(data []byte) (map[uint64]uint64, map[uint64]string) {
	numbers, texts, r := map[uint64]uint64{}, map[uint64]string{}, bytes.NewBuffer(data)
	for r.Len() > 0 {
		tag, _ := binary.ReadUvarint(r)
		if value, _ := binary.ReadUvarint(r); tag&7 == 2 {
			texts[tag>>3] = string(r.Next(int(value)))
		} else {
			numbers[tag>>3] = value
		}
	}
	return numbers, texts
}
