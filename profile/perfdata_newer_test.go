package profile_test

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
	"github.com/hotlens/hotlens/profile"
)

func TestUnknownRecordsAreNamed(t *testing.T) {
	f := cycles(0, 0)
	f.Add(99, 0, perftest.Words(1))
	if _, err := profile.Read(t.Context(), strings.NewReader(f.File()), int64(len(f.File()))); err == nil || !strings.Contains(err.Error(), "unknown type: 99") {
		t.Errorf("without samples, the error is %v", err)
	}
	f.Sample(0, 1, 1, 0x1010, 1)
	if w := read(t, f.File()).Warnings; len(w) != 1 || !strings.Contains(w[0].Message, "unknown type: 99") {
		t.Errorf("with a sample, the warnings are %v", w)
	}
}

func TestDeferredChainsJoinInEitherOrder(t *testing.T) {
	const deferredMarker, deferredRecord = 1<<64 - 640, 22
	f := cycles(perftest.HasChain, 0)
	sample := func(cookie, period uint64) {
		f.Sample(0, 1, 10, perftest.KernelText, period, perftest.Chain(perftest.KernelMarker, perftest.KernelText, deferredMarker, cookie))
	}
	chain := func(cookie uint64, addresses ...uint64) {
		f.Add(deferredRecord, 0, perftest.Words(cookie), perftest.Chain(addresses...), perftest.Words(perftest.Halves(1, 2), 11))
	}
	f.Mmap(1, 1, 0x1000, 0x1000, 0, "/app")
	sample(7, 1)
	sample(7, 2)
	chain(8, 0x1030, 0x1041)
	chain(7, 0x1010, 0x1021)
	sample(8, 4) // from another processor's buffer
	sample(9, 8) // its chain never comes
	checkContainers(t, f, `module /app 0+1000
		cycles samples count n=4
		sample kernel /app#10 /app#20 3
		sample kernel /app#30 /app#40 4
		sample kernel 8`)
	if samples := read(t, f.File()).Series[0].Samples; samples[2].End != profile.EndIncomplete {
		t.Errorf("the stack without its chain ends as %v", samples[2].End)
	}
}
