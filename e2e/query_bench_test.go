//go:build tools

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/testkit/servertest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// fleetProfile makes up a large service in dir, and the merged profile of many machines that run it.
// Each stack is a walk through its call graph, of a depth from 10 to 50.
func fleetProfile(b *testing.B, dir string) *profile.Profile {
	const files, functionsInFile, sitesInFunction, samples = 500, 40, 5, 550_000
	random := rand.New(rand.NewPCG(1, 2))
	cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
	p := &profile.Profile{SampleType: []*profile.ValueType{cpu}, PeriodType: cpu, Period: 1e7}
	for file := range files {
		path := filepath.Join(dir, fmt.Sprintf("part%d.go", file))
		var source strings.Builder
		source.WriteString("package service\n")
		for n := range functionsInFile {
			name := fmt.Sprint("step", len(p.Function))
			fmt.Fprintf(&source, "func %s() {\n%s}\n", name, strings.Repeat("\tcall()\n", sitesInFunction))
			f := &profile.Function{ID: uint64(len(p.Function) + 1), Name: "example.com/service." + name, Filename: path, StartLine: int64(2 + n*(sitesInFunction+2))}
			p.Function = append(p.Function, f)
			for site := range int64(sitesInFunction) {
				p.Location = append(p.Location, &profile.Location{ID: uint64(len(p.Location) + 1), Line: []profile.Line{{Function: f, Line: f.StartLine + 1 + site}}})
			}
		}
		toolchain.WriteFile(b, path, source.String())
	}
	calleeAt := make([]int, len(p.Location))
	for site := range calleeAt {
		calleeAt[site] = random.IntN(len(p.Function))
	}
	for range samples {
		stack, function := make([]*profile.Location, 10+random.IntN(41)), 0
		for i := len(stack) - 1; i >= 0; i-- {
			site := function*sitesInFunction + min(int(random.ExpFloat64()), sitesInFunction-1)
			stack[i], function = p.Location[site], calleeAt[site]
		}
		p.Sample = append(p.Sample, &profile.Sample{Location: stack, Value: []int64{p.Period * (1 + random.Int64N(20))}})
	}
	return p
}

// BenchmarkQuery sets the whole of a query for a 50 MB profile against `go tool pprof -top` on the same profile in a file.
func BenchmarkQuery(b *testing.B) {
	dir := b.TempDir()
	p := fleetProfile(b, dir)
	var encoded bytes.Buffer
	if err := p.WriteUncompressed(&encoded); err != nil {
		b.Fatal(err)
	}
	toolchain.WriteFile(b, filepath.Join(dir, "merged.pprof"), encoded.Bytes())
	// The fake would merge the profile anew for each query, which takes longer than all that is measured.
	pyroscope := servertest.Serve(b, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/SelectMergeProfile") {
			_, _ = w.Write(encoded.Bytes())
		}
	})
	time, err := toolchain.Find("time")
	if err != nil {
		b.Fatal(err)
	}
	measure := func(b *testing.B, command ...string) (seconds, megabytes float64) {
		if out := toolchain.Run(b, dir, time, append([]string{"-o", "cost", "-f", "%U %S %M"}, command...)...); !strings.Contains(out, "service.step") {
			b.Fatalf("%s lists no function:\n%s", command[0], out)
		}
		var user, system, kilobytes float64
		if _, err := fmt.Sscan(string(toolchain.ReadFile(b, filepath.Join(dir, "cost"))), &user, &system, &kilobytes); err != nil {
			b.Fatal(err)
		}
		return user + system, kilobytes / 1024
	}
	pprof := strings.TrimSpace(toolchain.Run(b, dir, "go", "tool", "-n", "pprof")) // which builds it first
	peerSeconds, peerMegabytes := measure(b, pprof, "-top", "merged.pprof")
	for name, query := range map[string]string{"Pyroscope": "pyroscope+" + pyroscope + "?query=" + servertest.PyroscopeType, "Parca": servertest.Parca(b, p, true)} {
		b.Run(name, func(b *testing.B) {
			seconds, megabytes := measure(b, workshop.Hotlens(b), "report", "--no-cache", query)
			for unit, value := range map[string]float64{
				"ns/op": 0, "profile-MB": float64(encoded.Len()) / 1e6, "cpu-s": seconds, "peak-MB": megabytes,
				"cpu-ratio": peerSeconds / seconds, "memory-ratio": peerMegabytes / megabytes,
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
