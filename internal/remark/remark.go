// Package remark reads the optimization records of LLVM, gcc and Go, keeps the remarks that a person
// can act on, and puts them in plain words. It knows nothing of profiles or binaries.
package remark

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// A Format is a compiler's way to write its remarks.
type Format uint8

// The formats.
const (
	LLVM Format = iota + 1 // YAML, from clang, rustc and lld
	GCC
	Go
)

// A Topic is what a remark is about.
type Topic uint8

// The topics.
const (
	Vectorization Topic = iota // of the loop At
	Spills                     // in the loop At, and those within it
	RepeatedLoad               // the load At was not moved out of its loop
	Inlining                   // of Callee: at the call At, or anywhere if that is zero
	Escape
	BoundsCheck
)

// A Position is a point in source, with the file as the compiler spells it.
type Position struct {
	File         string
	Line, Column uint32
}

// A Remark is one decision of a compiler.
type Remark struct {
	Topic    Topic
	Pass     string // the compiler's name for what decided
	Passed   bool
	Function string     // the symbol that held the code then; "" for Go
	At       Position   // the innermost position
	Calls    []Position // inlined calls that lead to At, outermost first: all for Go, most for gcc, none for LLVM
	Cause    Position   // what kept the loop from being vectorized, if the compiler tells
	Callee   Position   // its declaration
	Advice
}

// An Advice is a remark in plain words. Text from the record stands between backticks.
// A remark without a Message is not worth showing, and serves to tell its loop from others.
type Advice struct {
	Message   string
	Cure      string // a sentence; may be ""
	ByFlag    bool   // a flag cures it, so it is of use even if the loop is a library's
	AboutCall bool   // it blames a call
}

// A Record is what one file says about the wanted code.
type Record struct {
	Remarks []Remark // each once, in the file's order
	// Instructions has the size of each wanted function that LLVM emitted. It is nil if the file gives the size of no function at all.
	Instructions map[string]int
}

// Wanted says which code to keep the remarks of. A record is mostly about code that is not hot.
type Wanted struct {
	Function func(symbol string) bool
	File     func(name string) bool // by the last element of its path
}

// The limits on one file.
const (
	maxSize    = 4 << 30  // unpacked
	maxEntry   = 64 << 20 // gcc writes its whole analysis of a loop as one entry
	maxLine    = 4 << 20
	maxRemarks = 100_000 // that are wanted
)

// CodeUnreadable is the code of the problems that Read returns.
const CodeUnreadable = "remarks-unreadable"

// FormatOf returns the format of the records that compilers give that file name, or 0.
// Go's are known by their folder instead.
func FormatOf(name string) Format {
	name = strings.TrimSuffix(name, ".gz")
	switch {
	case strings.HasSuffix(name, ".opt-record.json"):
		return GCC
	case strings.HasSuffix(name, ".yaml") && (strings.HasSuffix(name, ".opt.yaml") || strings.Contains(name, "opt.ld.yaml")):
		return LLVM
	}
	return 0
}

// Read reads a record, which may be gzipped. An error is a problem.Problem about the file at path.
func Read(path string, r io.Reader, format Format, wanted Wanted) (*Record, error) {
	b := &builder{Wanted: wanted, seen: map[string]bool{}}
	text, err := unpack(r)
	if err == nil {
		err = map[Format]func(*builder, io.Reader) error{LLVM: readLLVM, GCC: readGCC, Go: readGo}[format](b, text)
	}
	if err == nil {
		return &b.Record, nil
	}
	p := problem.Problem{
		Code: CodeUnreadable, Path: path, Message: fmt.Sprintf("%s: %v", path, err),
		Cure: "Compile again to have it written anew, or delete it. The counts do not depend on it.",
	}
	if errors.Is(err, errBitstream) {
		p.Cure = "Compile with -fsave-optimization-record=yaml."
	} else if errors.Is(err, errTooMany) || errors.Is(err, errTooLarge) {
		p.Cure = "Split the source file, or have the compiler record fewer passes."
	}
	return nil, p
}

var (
	errBitstream = errors.New("byte 0: these remarks are in LLVM's bitstream format")
	errTooMany   = fmt.Errorf("more than %d remarks are about hot code", maxRemarks)
	errTooLarge  = fmt.Errorf("the limit of %d GiB is passed", maxSize>>30)
	errCutShort  = errors.New("the file ends in the middle of a remark")
)

// unpack returns the text of a file.
func unpack(r io.Reader) (io.Reader, error) {
	in := bufio.NewReader(r)
	if head, _ := in.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("byte 0: %w", err)
		}
		in = bufio.NewReader(unzipped)
	}
	switch head, _ := in.Peek(4); {
	case string(head) == "RMRK":
		return nil, errBitstream
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		return nil, errors.New("byte 0: the text is UTF-16, and compilers write UTF-8")
	case bytes.HasPrefix(head, []byte("\ufeff")):
		_, _ = in.Discard(len("\ufeff")) // it has been peeked at
	}
	return &limitedReader{in, maxSize}, nil
}

// A limitedReader fails at its limit, where that of package io would seem to end.
type limitedReader struct {
	io.Reader
	left int64
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.left -= int64(n); r.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

// eachLine calls read with each line that is not blank, and then with nil. It adds the line's number to an error.
func eachLine(r io.Reader, read func(line []byte) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	var n int
	var err error
	for err == nil && lines.Scan() {
		n++
		if line := bytes.TrimRight(lines.Bytes(), " \t\r"); len(line) > 0 {
			err = read(line)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		n, err = n+1, fmt.Errorf("it is longer than the limit of %d MiB", maxLine>>20)
	case lines.Err() != nil:
		err = lines.Err()
	case err == nil:
		err = read(nil)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", n, err)
	}
	return nil
}

// A builder collects a Record.
type builder struct {
	Wanted
	Record
	seen map[string]bool // passes run several times, and say the same again
}

func (b *builder) add(r Remark) error {
	key := fmt.Sprint(r)
	if b.seen[key] {
		return nil
	} else if len(b.Remarks) == maxRemarks {
		return errTooMany
	}
	b.seen[key], b.Remarks = true, append(b.Remarks, r)
	return nil
}

// Name returns the last element of the file's path. Compilers and debug info spell the rest differently.
func (p Position) Name() string { return path.Base(strings.ReplaceAll(p.File, `\`, "/")) }
