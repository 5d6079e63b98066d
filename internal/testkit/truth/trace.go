// Package truth runs a program and records each instruction that ran. It is the
// reference for hotlens's counts, and shares no code with what makes them: valgrind
// gives the blocks, objdump their instructions and llvm-symbolizer the lines. It
// also stands in for hardware that records branches.
//
// It knows only single-threaded x86-64 programs, of up to some 20 million instructions.
package truth

import (
	"bufio"
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const (
	// outside stands for every address that is not in the binary.
	outside = 0
	// pieBase is where valgrind loads a position-independent executable.
	pieBase = 0x108000
)

// A Trace is one run of a program. Addresses are those of the ELF file.
type Trace struct {
	binary   string
	bias     uint64 // run-time address less ELF address
	segments []elf.ProgHeader
	symbols  []elf.Symbol
	hits     map[uint64]uint64
	branches []span // each taken branch, in order
}

// A span is a branch, or the first and last instruction of a straight run.
type span struct{ from, to uint64 }

// Record runs the binary with the arguments.
func Record(ctx context.Context, binary string, args ...string) (*Trace, error) {
	code, err := disassemble(ctx, binary)
	if err != nil {
		return nil, err
	}
	return record(ctx, binary, code, args)
}

func record(ctx context.Context, binary string, code listing, args []string) (*Trace, error) {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return nil, err
	}
	image, err := os.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	t := &Trace{binary: binary, hits: map[uint64]uint64{}}
	if err := t.readHeaders(image); err != nil {
		return nil, fmt.Errorf("%s: %w", binary, err)
	}
	if err := underValgrind(ctx, image, args, code.limit, func(log io.Reader) error { return t.follow(log, code) }); err != nil {
		return nil, fmt.Errorf("running %s: %w", binary, err)
	}
	return t, nil
}

func (t *Trace) readHeaders(image []byte) error {
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return err
	}
	if file.Type == elf.ET_DYN {
		t.bias = pieBase
	}
	for _, p := range file.Progs {
		if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 {
			t.segments = append(t.segments, p.ProgHeader)
		}
	}
	if len(t.segments) == 0 {
		return errors.New("no executable segment")
	}
	t.symbols, err = file.Symbols()
	return err
}

// underValgrind runs an executable and hands valgrind's log of it to read. No block has more than limit instructions.
func underValgrind(ctx context.Context, image []byte, args []string, limit int, read func(io.Reader) error) error {
	scratch, err := os.MkdirTemp("", "truth")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// Older valgrinds stop at clang's DWARF 5. Renaming the section hides it and moves nothing.
	program := filepath.Join(scratch, "program")
	image = bytes.ReplaceAll(image, []byte(".debug_info\x00"), []byte(".hidden_inf\x00"))
	if err := os.WriteFile(program, image, 0o700); err != nil {
		return err
	}
	// valgrind writes a line at a time, and a file takes that faster than a pipe.
	logPath := filepath.Join(scratch, "log")
	flags := []string{
		"-q", "--tool=lackey", "--basic-counts=no", "--trace-superblocks=yes", "--log-file=" + logPath,
		// Without these a block could go on past a branch.
		"--vex-guest-chase=no", "--vex-iropt-unroll-thresh=0",
		"--vex-guest-max-insns=" + strconv.Itoa(limit), program,
	}
	if _, err := toolchain.Output(toolchain.Command(ctx, "", "valgrind", append(flags, args...)...)); err != nil {
		return err
	}
	log, err := os.Open(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	return read(log)
}

// follow fills the trace from the log's "SB ADDRESS" lines, one for each block that ran.
func (t *Trace) follow(log io.Reader, code listing) error {
	last := t.segments[len(t.segments)-1]
	low, high := t.segments[0].Vaddr, last.Vaddr+last.Memsz
	var previous, following uint64
	step := func(address, size uint64) {
		if address == previous { // still outside, or a rep instruction going round
			return
		}
		if address != following {
			t.branches = append(t.branches, span{previous, address})
		}
		if address != outside {
			t.hits[address]++
		}
		previous, following = address, address+size
	}
	var block uint64 = outside
	leaveFor := func(next uint64) error {
		start := block
		if block = next; start == outside {
			step(outside, 0)
			return nil
		}
		return code.walk(start, next, step)
	}
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		hex, ok := bytes.CutPrefix(lines.Bytes(), []byte("SB "))
		if !ok {
			continue
		}
		address, err := strconv.ParseUint(string(hex), 16, 64)
		if err != nil {
			return err
		}
		if address -= t.bias; address < low || address >= high {
			address = outside
		}
		if err := leaveFor(address); err != nil {
			return err
		}
	}
	return errors.Join(lines.Err(), leaveFor(outside))
}
