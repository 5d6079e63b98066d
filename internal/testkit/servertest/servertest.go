// Package servertest has fakes of Pyroscope and Parca, on loopback. They share no code with the client.
package servertest

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// Service is the one service that each fake has.
const Service = "jobs"

// The one profile type that each fake has.
const (
	PyroscopeType = "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
	ParcaType     = PyroscopeType + ":delta"
)

// Serve runs a server until the test ends, and returns its URL.
func Serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}
