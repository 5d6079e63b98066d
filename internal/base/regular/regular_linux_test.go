package regular

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReadFile(t *testing.T) {
	dir := t.TempDir()
	file, fifo := filepath.Join(dir, "file"), filepath.Join(dir, "fifo")
	if err := errors.Join(os.WriteFile(file, []byte("12345"), 0o600), syscall.Mkfifo(fifo, 0o600)); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadFile(file, 5); err != nil || string(data) != "12345" {
		t.Errorf("at the limit: %q, %v", data, err)
	}
	for _, content := range []string{"12345", "1234", "123456", "12346", ""} {
		if got := Holds(file, content); got != (content == "12345") {
			t.Errorf("Holds(%q) = %v", content, got)
		}
	}
	for size, want := range map[int]string{3: "123", 9: "12345"} {
		if head, err := ReadHead(file, make([]byte, size)); err != nil || string(head) != want {
			t.Errorf("ReadHead of %d bytes: %q, %v", size, head, err)
		}
	}
	if _, err := ReadFile(file, 4); err == nil {
		t.Error("read a file over the limit")
	}
	for _, path := range []string{fifo, dir, "/dev/zero"} {
		if _, err := ReadFile(path, 5); !errors.Is(err, errIrregular) {
			t.Errorf("%s: error %v, want %v", path, err, errIrregular)
		}
	}
}
