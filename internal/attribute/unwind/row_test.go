package unwind

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// registerNames returns llvm-dwarfdump's names for the registers that unwinding tracks.
func registerNames(a objfile.Architecture) []string {
	if a == objfile.AMD64 {
		return strings.Fields("RAX RDX RCX RBX RSI RDI RBP RSP R8 R9 R10 R11 R12 R13 R14 R15 RIP")
	}
	var names []string
	for i := range 31 {
		names = append(names, fmt.Sprint("W", i))
	}
	return append(names, "WSP")
}

// spell writes a rule as llvm-dwarfdump does, but for the text of an expression.
func (r rule) spell(names []string) string {
	offset := strings.TrimSuffix(fmt.Sprintf("%+d", r.offset), "+0")
	switch r.kind {
	case ruleUndefined:
		return "undefined"
	case ruleRegister:
		return names[r.register] + offset
	case ruleOffset:
		return "CFA" + offset
	case ruleAtOffset:
		return "[CFA" + offset + "]"
	case ruleExpression:
		return "expression"
	}
	return "[expression]"
}

// checkRows compares the rules at each address that llvm-dwarfdump lists a row for.
func checkRows(t *testing.T, path, dump string, atLeast int) {
	t.Helper()
	file, err := formats.Map(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	m, names := NewModule(file, nil), registerNames(file.Header().Architecture)
	rowLine, ruleStart := regexp.MustCompile(`^  0x([0-9a-f]+): (CFA=.*)`), regexp.MustCompile(`[:,] (\w+=)`)
	fdeLine, expression := regexp.MustCompile(` FDE cie=\w+ pc=\w+\.\.\.(\w+)`), regexp.MustCompile(`DW_OP[^\]]*`)
	rows, end := map[uint64]string{}, uint64(0)
	for line := range strings.Lines(dump) {
		if match := fdeLine.FindStringSubmatch(line); match != nil {
			end, _ = strconv.ParseUint(match[1], 16, 64)
		} else if match := rowLine.FindStringSubmatch(line); match != nil {
			if address, _ := strconv.ParseUint(match[1], 16, 64); address < end {
				rows[address] = match[2] // of several rows for one address, the last holds
			}
		}
	}
	for address, text := range rows {
		var want []string
		for rule := range strings.SplitSeq(ruleStart.ReplaceAllString(text, "\n$1"), "\n") {
			if name, value, _ := strings.Cut(rule, "="); value != "same" && (name == "CFA" || slices.Contains(names, name)) {
				want = append(want, strings.Replace(expression.ReplaceAllString(rule, "expression"), "+0", "", 1))
			}
		}
		f, ok := m.ehFrame().find(address)
		if !ok {
			f, _ = m.debugFrame().find(address)
		}
		r := f.rowAt(address, m.architecture)
		if r.kind == outermost && slices.Contains(want, names[f.returnColumn]+"=undefined") {
			continue
		}
		got := []string{"CFA=" + r.cfa.spell(names)}
		for _, c := range r.columns {
			if int(c.number) < len(names) {
				got = append(got, names[c.number]+"="+c.rule.spell(names))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s at %#x: got %v, want %v", path, address, got, want)
		}
	}
	if t.Logf("%s: %d rows", path, len(rows)); len(rows) < atLeast {
		t.Errorf("want %d rows or more", atLeast)
	}
}

func TestARM64RulesAgreeWithLLVM(t *testing.T) {
	checkRows(t, "testdata/arm64", string(toolchain.ReadFile(t, "testdata/arm64.txt")), 25)
}
