package cache

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"
)

func TestKindAndKeyNameAnEntry(t *testing.T) {
	dir := t.TempDir()
	Open(dir).Put("ab", "../c", []byte("old"))
	Open(dir).Put("ab", "../c", []byte("new"))
	if data, ok := Open(dir).Get("ab", "../c"); !ok || string(data) != "new" {
		t.Errorf("got %q, %t", data, ok)
	}
	if data, ok := Open(dir).Get("a", "b../c"); ok {
		t.Errorf("another kind has %q", data)
	}
}

func TestNilKeepsNothing(t *testing.T) {
	c := Open("")
	c.Put("kind", "key", []byte("data"))
	if _, ok := c.Get("kind", "key"); ok {
		t.Error("it kept an entry")
	}
	if _, err := c.Download("key", nil, nil); err == nil {
		t.Error("it kept a download")
	}
}

func TestDamagedEntryIsAbsent(t *testing.T) {
	c := Open(t.TempDir())
	c.Put("kind", "key", []byte("some data"))
	c.Put("kind", "other", []byte("some more"))
	path := c.entries.path(nameOf("kind", "key"))
	whole, err1 := os.ReadFile(path)
	misplaced, err2 := os.ReadFile(c.entries.path(nameOf("kind", "other")))
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	damaged := [][]byte{misplaced}
	for i := range whole {
		changed := bytes.Clone(whole)
		changed[i] ^= 1
		damaged = append(damaged, whole[:i], changed)
	}
	for _, content := range damaged {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if data, ok := c.Get("kind", "key"); ok {
			t.Errorf("%q gave %q", content, data)
		}
	}
}

func TestLeastRecentlyUsedGoFirst(t *testing.T) {
	c := Open(t.TempDir())
	c.entries.limit = 8 * blockSize
	for i := range 20 {
		key := strconv.Itoa(i)
		c.Put("kind", key, []byte(key))
		if err := os.Chtimes(c.entries.path(nameOf("kind", key)), time.Time{}, time.Unix(int64(1000+i), 0)); err != nil {
			t.Fatal(err)
		}
		c.Get("kind", "0")
	}
	for i := range 20 {
		if _, kept := c.Get("kind", strconv.Itoa(i)); kept != (i == 0 || i >= 14) {
			t.Errorf("entry %d: kept is %t", i, kept)
		}
	}
}

func TestWritersNeverMix(t *testing.T) {
	dir := t.TempDir()
	var wg sync.WaitGroup
	for writer := range byte(4) {
		wg.Go(func() {
			for range 20 {
				Open(dir).Put("kind", "key", bytes.Repeat([]byte{writer}, 10000))
				if data, ok := Open(dir).Get("kind", "key"); !ok || bytes.Count(data, data[:1]) != 10000 {
					t.Errorf("got %d bytes, %t", len(data), ok)
				}
			}
		})
	}
	wg.Wait()
}

func TestDownloadKeepsValidFilesOnly(t *testing.T) {
	c := Open(t.TempDir())
	valid := func(path string) bool {
		data, _ := os.ReadFile(path)
		return string(data) == "right"
	}
	download := func(content string) (string, error) {
		return c.Download("key", valid, func(f *os.File) error {
			_, err := f.WriteString(content)
			return err
		})
	}
	if _, err := download("wrong"); err == nil {
		t.Error("took the wrong file")
	}
	if left, _ := os.ReadDir(c.downloads.dir); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
	for _, content := range []string{"right", "not asked for again"} {
		if path, err := download(content); err != nil || !valid(path) {
			t.Errorf("%s: %s, %v", content, path, err)
		}
	}
}
