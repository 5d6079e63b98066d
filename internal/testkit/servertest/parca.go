package servertest

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
)

// Parca serves a profile, through a gateway that refuses it if it is large. It returns the start of a query's URL.
func Parca(t testing.TB, p *profile.Profile, isLarge bool) string {
	var full, empty bytes.Buffer
	if err := errors.Join(cmp.Or(p, &profile.Profile{}).Write(&full), new(profile.Profile).Write(&empty)); err != nil {
		t.Fatal(err)
	}
	answer := func(query string) []byte {
		if strings.HasPrefix(query, ParcaType+"{") {
			return full.Bytes()
		}
		return empty.Bytes()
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
	mux.HandleFunc("GET /api/profiles/labels/job/values", reply(`{"labelValues":["`+Service+`"]}`))
	return "parca+" + Serve(t, mux.ServeHTTP) + "/?query=" + ParcaType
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
