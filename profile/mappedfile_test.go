package profile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/profile"
)

func TestFilesThatHadOnePathAreDifferentModules(t *testing.T) {
	const text = `host 7/7 1.000000: PERF_RECORD_MMAP2 7/7: [0x7f0000001000(0x1000) @ 0x1000 fe:01 500 11]: r-xp /p/plugin.so
host 7/7 1.100000: 1000 cpu-clock:      7f0000001100 work+0x0 (/p/plugin.so)
host 7/7 1.200000: PERF_RECORD_MMAP2 7/7: [0x7f0000001000(0x1000) @ 0x1000 fe:01 500 12]: r-xp /p/plugin.so
host 7/7 1.300000: 1000 cpu-clock:      7f0000001100 work+0x0 (/p/plugin.so)
`
	p, err := profile.Read(t.Context(), strings.NewReader(text), int64(len(text)))
	if err != nil || len(p.Modules) != 2 {
		t.Fatalf("%+v, %v", p, err)
	}
	for i, want := range []profile.ModuleInfo{
		{Module: profile.Module{Path: "/p/plugin.so (replaced)"}, Files: []profile.MappedFile{{Major: 0xfe, Minor: 1, Inode: 500, Generation: 11, Gone: true}}},
		{Module: profile.Module{Path: "/p/plugin.so"}, Files: []profile.MappedFile{{Major: 0xfe, Minor: 1, Inode: 500, Generation: 12}}},
	} {
		if got := p.Modules[i]; got.Module != want.Module || !slices.Equal(got.Files, want.Files) {
			t.Errorf("module %d is %+v, want %+v", i, got, want)
		}
	}
}
