package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// servePython starts a server on the CPython profile of the corpus that
// HOTLENS_CORPUS names, and returns the folder of the sources.
func servePython(b *testing.B) (served, string) {
	corpus := os.Getenv("HOTLENS_CORPUS")
	if corpus == "" {
		b.Skip("HOTLENS_CORPUS is not set")
	}
	root, e := filepath.Join(corpus, "source", "Python-3.11.2"), startServer(b)
	status := e.OpenFolder(root, lsptest.Object{
		"profiles": []string{filepath.Join(corpus, "bolt", "python.fdata")},
		"binaries": []string{filepath.Join(corpus, "bolt", "python")},
	})
	if status.State != "ready" {
		b.Fatalf("%+v", status)
	}
	return e, root
}

// reportLatency runs step for as long as the benchmark asks, and reports percentiles of what it returns.
func reportLatency(b *testing.B, e served, step func(i int) time.Duration) {
	var times []time.Duration
	before, _ := e.processorTime()
	for b.Loop() {
		times = append(times, step(len(times)))
	}
	if after, ok := e.processorTime(); ok {
		b.ReportMetric((after-before).Seconds()*1000/float64(len(times)), "cpu-ms/op")
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	for _, percentile := range []int{50, 99} {
		b.ReportMetric(times[len(times)*percentile/100].Seconds()*1000, fmt.Sprintf("p%d-ms", percentile))
	}
}

// answered sends a request, and returns when the last byte of its answer came.
func answered(b *testing.B, e served, method string, params lsptest.Object) time.Time {
	response := e.Try(method, params)
	if len(response.Result) <= len("null") {
		b.Fatalf("%s: %+v", method, response)
	}
	return response.Arrived
}

// processorTime returns what the server has used so far, and false where /proc does not tell.
func (e served) processorTime() (total time.Duration, ok bool) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", e.cmd.Process.Pid))
	for _, path := range threads {
		var running time.Duration
		data, _ := os.ReadFile(path) // a failure shows below
		if _, err := fmt.Sscan(string(data), &running); err != nil {
			return 0, false
		}
		total += running
	}
	return total, len(threads) > 0
}

func hintsOf(path string) lsptest.Object {
	params := lsptest.Document(path)
	params["range"] = lsptest.Lines(1, 1<<30)
	return params
}

func keepLoading(e served) {
	var status struct{ Folders []lsptest.Folder }
	if e.Call("hotlens/status", nil, &status); status.Folders[0].State != "loading" {
		e.Call("hotlens/reload", nil, nil)
	}
}

func BenchmarkServerRequests(b *testing.B) {
	for _, state := range []string{"idle", "reloading"} {
		for _, method := range []string{"hover", "codeLens", "inlayHint"} {
			b.Run(state+"/"+method, func(b *testing.B) {
				e, root := servePython(b)
				ceval := filepath.Join(root, "Python", "ceval.c")
				e.Open(ceval)
				var counted []int
				for line := range e.Hints(ceval) {
					counted = append(counted, line)
				}
				reportLatency(b, e, func(i int) time.Duration {
					if state == "reloading" {
						keepLoading(e)
					}
					params := hintsOf(ceval)
					if method == "hover" {
						params = lsptest.At(ceval, counted[i%len(counted)], 0)
					}
					start := time.Now()
					return answered(b, e, "textDocument/"+method, params).Sub(start)
				})
			})
		}
	}
}

// BenchmarkServerHintsAfterEdit times an edit and the hints of the whole file: 7,900 and 16,000 lines.
func BenchmarkServerHintsAfterEdit(b *testing.B) {
	for _, name := range []string{"Python/ceval.c", "Objects/unicodeobject.c"} {
		b.Run(filepath.Base(name), func(b *testing.B) {
			e, root := servePython(b)
			path := filepath.Join(root, name)
			lines := strings.Count(e.Open(path), "\n")
			reportLatency(b, e, func(i int) time.Duration {
				start, line := time.Now(), 1+i*997%lines
				e.Replace(path, line, line, "    i++;\n")
				return answered(b, e, "textDocument/inlayHint", hintsOf(path)).Sub(start)
			})
		})
	}
}

// BenchmarkServerNewProfile times a small profile from its last write to hotlens/didReload.
func BenchmarkServerNewProfile(b *testing.B) {
	f, e := newSieveFolder(b), startServer(b)
	status := e.OpenFolder(f.root, nil)
	profiles := [][]byte{f.fixture("original/second-branch.fdata"), f.fixture("original/branch.fdata")}
	reportLatency(b, e, func(i int) time.Duration {
		toolchain.WriteFile(b, f.path("app.fdata"), profiles[i%2])
		start := time.Now()
		status = e.AwaitLoad(func(now lsptest.Folder) bool { return now.Total != status.Total })
		return time.Since(start)
	})
}

// BenchmarkServerIdle reports the processor time that a second of waiting costs.
func BenchmarkServerIdle(b *testing.B) {
	e, _ := servePython(b)
	time.Sleep(2 * time.Second) // giving back the memory of the load, after a second, is no part of idling
	before, ok := e.processorTime()
	if !ok {
		b.Skip("needs Linux's /proc")
	}
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	after, _ := e.processorTime()
	b.ReportMetric((after-before).Seconds()*1000/b.Elapsed().Seconds(), "cpu-ms/s")
}
