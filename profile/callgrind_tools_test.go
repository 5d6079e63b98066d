//go:build tools && unix

package profile_test

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// BenchmarkCallgrind reads the counts of gcc as it compiles a small file, and compares CPU times with callgrind_annotate.
func BenchmarkCallgrind(b *testing.B) {
	path := filepath.Join(b.TempDir(), "callgrind.out")
	compiler := strings.TrimSpace(toolchain.Run(b, "", "gcc", "-print-prog-name=cc1"))
	toolchain.Run(b, "", "valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes", "--callgrind-out-file="+path,
		compiler, "-quiet", "-O2", "testdata/counts/loop.c", "-o", path+".s")
	content := string(toolchain.ReadFile(b, path))
	peer := toolchain.Command(b.Context(), "", "callgrind_annotate", "--auto=no", path)
	if _, err := toolchain.Output(peer); err != nil {
		b.Fatal(err)
	}

	start := cpuTime(b)
	benchmarkRead(b, content)
	ours := (cpuTime(b) - start).Seconds() / float64(b.N)
	b.ReportMetric(float64(len(content))/1e6, "MB")
	b.ReportMetric(float64(len(content))/1e6/ours, "MB/CPU-s")
	b.ReportMetric((peer.ProcessState.UserTime()+peer.ProcessState.SystemTime()).Seconds()/ours, "times-faster")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
