package vdso

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
)

// Own returns the vDSO of this process, which is that of every 64-bit process under the running kernel.
func Own() (objfile.File, error) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(maps)) {
		var start, end int64
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err != nil || !strings.HasSuffix(line, " "+Path+"\n") {
			continue
		}
		memory, err := os.Open("/proc/self/mem")
		if err != nil {
			return nil, err
		}
		defer memory.Close()
		image := make([]byte, end-start)
		if _, err := memory.ReadAt(image, start); err != nil {
			return nil, err
		}
		return formats.Parse(objfile.FromMemory(image))
	}
	return nil, errors.New("this process has no vDSO")
}
