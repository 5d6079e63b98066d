package profile_test

import (
	"fmt"
	"strings"
	"testing"
)

func perfText(mmap, main, task string) string {
	return fmt.Sprintf("PERFTEXT;BUILDIDS=0;MMAP=%x;MAIN=%x;TASK=%x;MEM=0;    \n", len(mmap), len(main), len(task)) + mmap + main + task
}

func TestPerfTextOfBranchesReadsLikeItsParts(t *testing.T) {
	const (
		mapping  = "app 7 1.000: PERF_RECORD_MMAP2 7/7: [0x401000(0x1000) @ 0x1000 00:00 0 0]: r-xp /app\n"
		sample   = "app 7 1.001: 100 cycles:u: 401030 main+0x10 (/app)\n"
		branches = "      7 0x401020/0x401030/P/-/-/0  0x401040/0x401010/P/-/-/0\n"
	)
	want := strings.Join(dump(read(t, mapping+branches)), "\n")
	text := perfText(mapping+sample, branches, sample)
	checkDump(t, read(t, text), want)
	checkDump(t, read(t, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")), want)

	for content, want := range map[string]string{
		text[:len(text)-3]:                        `cut short within its section "TASK"`,
		strings.Replace(text, "r-xp", "r-xp ", 1): `the section "MMAP" does not have the size given here`,
	} {
		if _, err := tryRead(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
