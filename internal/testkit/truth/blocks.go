package truth

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// blockLimit is valgrind's usual limit on the instructions in a block.
const blockLimit = 60

// A listing says which instructions ran when valgrind entered a block. valgrind
// makes a system call for each line of its log, so a line for each instruction is several times slower.
type listing struct {
	instructions map[uint64]instruction
	limit        int // the most instructions in a block
}

type instruction struct {
	size      uint64
	endsBlock bool
	indirect  bool   // it may go anywhere
	target    uint64 // where it may go, besides the next instruction
}

var (
	// A line of objdump's has an address, bytes, prefixes, a mnemonic and operands.
	instructionLine = regexp.MustCompile(`^ *([0-9a-f]+):\t([0-9a-f ]+)\t((?:(?:rep\w*|bnd|notrack|addr32|data16|rex\S*|[c-gs]s) +)*)(\S+) *(?:0x)?(\S*)`)
	branchMnemonic  = regexp.MustCompile(`^(j|call|ret|loop)`)
	// Near these, valgrind ends a block by rules of its own.
	unusualMnemonic = regexp.MustCompile(`^(vfn?m|cpuid|pause|clflush|syscall|int$|x(save|rstor|begin|getbv)|fxrstor)`)
)

func disassemble(ctx context.Context, binary string) (listing, error) {
	text, err := toolchain.Output(toolchain.Command(ctx, "", "objdump", "--disassemble", "--wide", binary))
	return parseListing(string(text)), err
}

func parseListing(text string) listing {
	l := listing{instructions: map[uint64]instruction{}, limit: blockLimit}
	for line := range strings.Lines(text) {
		m := instructionLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		address, _ := strconv.ParseUint(m[1], 16, 64)
		in := instruction{size: uint64(len(strings.Fields(m[2])))}
		switch prefixes, mnemonic, operand := m[3], m[4], m[5]; {
		case branchMnemonic.MatchString(mnemonic):
			target, err := strconv.ParseUint(operand, 16, 64)
			in.endsBlock, in.indirect, in.target = true, err != nil, target
		case strings.Contains(prefixes, "rep"):
			in.endsBlock, in.target = true, address
		case unusualMnemonic.MatchString(mnemonic):
			l.limit = 1
		}
		l.instructions[address] = in
	}
	return l
}

// walk visits the instructions of the block at start, after which the program went to next.
// It fails if the block cannot lead there.
func (l listing) walk(start, next uint64, visit func(address, size uint64)) error {
	for address, count := start, 1; ; count++ {
		in, ok := l.instructions[address]
		if !ok {
			return fmt.Errorf("objdump lists no instruction at %#x", address)
		}
		visit(address, in.size)
		if address += in.size; !in.endsBlock && count < l.limit {
			continue
		}
		if next != address && next != in.target && !in.indirect {
			return fmt.Errorf("the block from %#x to %#x cannot lead to %#x", start, address, next)
		}
		return nil
	}
}
