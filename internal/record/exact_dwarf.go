//go:build linux && (amd64 || arm64)

package record

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/hotlens/hotlens/internal/base/fspath"
)

// standInFor returns a copy of a program that valgrind can run, or "" if it can run the program itself.
// Before 3.20 it gives up on clang's DWARF 5. Renaming the section hides that, and moves no code.
func standInFor(program, valgrind, scratch string) (string, error) {
	f, err := elf.Open(program)
	if err != nil {
		return "", nil // a script
	}
	defer f.Close()
	names := f.Section(".shstrtab")
	if names == nil || f.Section(".debug_str_offsets") == nil || readsDWARF5(valgrind) {
		return "", nil
	}
	image, err := os.ReadFile(program)
	if err != nil {
		return "", err
	}
	table := image[min(names.Offset, uint64(len(image))):]
	table = table[:min(names.FileSize, uint64(len(table)))]
	copy(table, bytes.ReplaceAll(table, []byte(".debug_info\x00"), []byte(".hidden_inf\x00")))

	// Beside the program, the copy finds the same libraries and data.
	path := filepath.Join(filepath.Dir(program), fmt.Sprintf(".%s.tmp%07d", filepath.Base(program), os.Getpid()))
	if os.WriteFile(path, image, 0o700) == nil {
		return path, nil
	}
	_ = os.Remove(path) // if the disk was full
	path = filepath.Join(fspath.Real(scratch), "program")
	return path, os.WriteFile(path, image, 0o700)
}

func readsDWARF5(valgrind string) bool {
	var major, minor int
	version, _ := exec.Command(valgrind, "--command-line-only=yes", "--version").Output() // the recording will say what is wrong
	_, _ = fmt.Sscanf(string(version), "valgrind-%d.%d", &major, &minor)
	return major > 3 || major == 3 && minor >= 20
}
