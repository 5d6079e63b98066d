package objfile_test

import (
	"bytes"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/workspace/cache"
)

// inflate maps a compressed copy of content, and reports whether it had to be inflated.
func inflate(t *testing.T, cacheDir string, content []byte) (inflated bool) {
	t.Helper()
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	if _, err := w.Write(content); err != nil || w.Close() != nil {
		t.Fatal("the content does not compress")
	}
	path := filepath.Join(t.TempDir(), "section")
	if err := os.WriteFile(path, packed.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	ctx := objfile.WithStore(t.Context(), cache.Open(cacheDir).Sections())
	m, err := objfile.Map(path, func(s *objfile.Source) (objfile.File, error) {
		stream, _ := s.Bytes(0, s.Size())
		got, err := s.Inflate(ctx, stream, len(content), func(r io.Reader) (io.ReadCloser, error) {
			inflated = true
			return zlib.NewReader(r)
		})
		if !bytes.Equal(got, content) {
			t.Error("the section has other bytes than were compressed")
		}
		return nil, err
	})
	if err != nil {
		t.Fatal(err)
	}
	m.Close()
	return inflated
}

func TestLargeSectionsAreInflatedOnce(t *testing.T) {
	content := make([]byte, 1<<20+100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	dir := t.TempDir()
	if !inflate(t, dir, content) || inflate(t, dir, content) {
		t.Error("want the section inflated the first time only")
	}
	kept, _ := filepath.Glob(filepath.Join(dir, "*", "sections", "*"))
	if len(kept) != 1 {
		t.Fatalf("the cache has %v", kept)
	}

	for name, damage := range map[string]func([]byte) []byte{
		"changed": func(data []byte) []byte { data[1000]++; return data },
		"cut":     func(data []byte) []byte { return data[:len(data)/2] },
	} {
		data, err := os.ReadFile(kept[0])
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(kept[0], damage(data), 0o666); err != nil {
			t.Fatal(err)
		}
		if !inflate(t, dir, content) || inflate(t, dir, content) {
			t.Errorf("want a %s copy replaced", name)
		}
	}

	content[len(content)/2]++
	if !inflate(t, dir, content) {
		t.Error("the copy of another section of the same size was used")
	}
	if unwritable := kept[0]; !inflate(t, unwritable, content) {
		t.Error("want the section inflated in memory")
	}
}
