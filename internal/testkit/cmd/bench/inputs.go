package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// input returns the path of a file or folder in the work folder, which create makes if it is not there.
func (b *bench) input(name string, create func(path string) error) (string, error) {
	path := filepath.Join(b.work, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	// An interrupted run must not leave half an input under the final name.
	partial := path + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := create(partial); err != nil {
		return "", err
	}
	return path, os.Rename(partial, path)
}

// A subject is a binary and the file that holds its debug info.
type subject struct{ code, debug string }

type subjectFinder func(context.Context, *bench) (subject, error)

func vmlinux(_ context.Context, b *bench) (subject, error) {
	path := filepath.Join(b.corpus, "linux", "vmlinux")
	return subject{path, path}, nil
}

func zlibCeph(_ context.Context, b *bench) (subject, error) {
	path := filepath.Join(b.corpus, "ceph", "ceph-osd")
	return subject{path, path + ".debug"}, nil
}

func plainCeph(ctx context.Context, b *bench) (subject, error) {
	ceph, err := zlibCeph(ctx, b)
	if err != nil {
		return subject{}, err
	}
	plain, err := b.input("ceph-osd.debug", func(path string) error {
		_, err := toolchain.Output(toolchain.Command(ctx, "", "llvm-objcopy", "--decompress-debug-sections", ceph.debug, path))
		return err
	})
	return subject{ceph.code, plain}, err
}

// sampledAddresses returns a file of the distinct addresses that perf sampled, each after
// the path of its binary: those in a program that is no PIE, and if asked those in its libraries.
func (b *bench) sampledAddresses(ctx context.Context, perfData, program string, libraries bool) (string, error) {
	return b.input(fmt.Sprint(filepath.Base(perfData), ".addresses-", libraries), func(path string) error {
		out, err := toolchain.Output(toolchain.Command(ctx, "", "perf", "script", "-f", "--show-mmap-events", "-F", "ip,dso", "-i", perfData))
		if err != nil {
			return err
		}
		seen := map[string]bool{}
		bias := map[string]uint64{} // Debian's libraries have their code at its file offset
		for line := range strings.Lines(string(out)) {
			fields := strings.Fields(line)
			binary := strings.Trim(fields[len(fields)-1], "()")
			var start, size, offset uint64
			if _, mapping, ok := strings.Cut(line, "["); ok && strings.Contains(line, "PERF_RECORD_MMAP") {
				if _, err := fmt.Sscanf(mapping, "%v(%v) @ %v", &start, &size, &offset); err == nil {
					bias[binary] = start - offset
				}
			} else if address, err := strconv.ParseUint(fields[0], 16, 64); err != nil {
				return err
			} else if filepath.Base(binary) == filepath.Base(program) {
				seen[fmt.Sprintf("%q %#x\n", program, address)] = true
			} else if libraries && strings.Contains(binary, ".so") {
				seen[fmt.Sprintf("%q %#x\n", binary, address-bias[binary])] = true
			}
		}
		if len(seen) == 0 {
			return fmt.Errorf("%s has no sample in %s", perfData, program)
		}
		return os.WriteFile(path, []byte(strings.Join(slices.Sorted(maps.Keys(seen)), "")), 0o666)
	})
}

// repeated returns a file that holds another many times over.
func (b *bench) repeated(source string, times int) (string, error) {
	return b.input(fmt.Sprint(times, "x-", filepath.Base(source)), func(path string) error {
		text, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return os.WriteFile(path, bytes.Repeat(text, times), 0o666)
	})
}

// tree returns a workspace of sources and object files, with the example somewhere among them.
func (b *bench) tree(files int) (string, error) {
	const perFolder = 50
	extensions := []string{".c", ".h", ".o", ".o.d", ".txt"}
	return b.input(fmt.Sprint("tree-", files), func(root string) error {
		for n := range files / perFolder {
			dir := filepath.Join(root, fmt.Sprint("part", n/perFolder), fmt.Sprint("unit", n%perFolder))
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			for i := range perFolder {
				name := fmt.Sprint("file", i, extensions[i%len(extensions)])
				if err := os.WriteFile(filepath.Join(dir, name), []byte("int unused;\n"), 0o666); err != nil {
					return err
				}
			}
		}
		return os.CopyFS(filepath.Join(root, "part7", "visitors"), os.DirFS(filepath.Join("examples", "visitors")))
	})
}
