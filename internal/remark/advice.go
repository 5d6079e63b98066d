package remark

import (
	"fmt"
	"strings"
)

// An obstacle is why a loop was not vectorized. If a compiler names several, the first in
// this order is shown, since removing a later one would not help while it remains.
type obstacle uint8

const (
	earlyExit obstacle = iota
	unknownCount
	call
	carriedValue
	dependence
	unknownAddresses
	branches
	mathCall
	floatOrder
	overlap
	remainder
	unsupported
	noGain
	other
)

// Vectorized is how the message on a vectorized loop starts.
const Vectorized = "loop vectorized"

const (
	notVectorized = "loop not vectorized: "
	floatCure     = "Keep several partial results, or allow the reordering with -ffast-math."
)

// advice words an obstacle in a loop of some source file. For other, it quotes the compiler's text.
func (o obstacle) advice(file, text string) Advice {
	isRust := strings.HasSuffix(file, ".rs")
	because := func(why, cure string) Advice {
		return Advice{Message: notVectorized + why, Cure: cure, ByFlag: o == mathCall || o == floatOrder || o == remainder, AboutCall: o == call || o == mathCall}
	}
	switch o {
	case earlyExit:
		if isRust {
			return because("it can exit early, for instance at a bounds check", "Use iterators, or cut the slices to one length before the loop.")
		}
		return because("it can exit early", "Work on blocks of a fixed size, and test for the exit after each.")
	case unknownCount:
		return because("the number of iterations is not known when it starts", "If you can, count up to a limit in a local variable.")
	case call:
		return because("it calls a function", "Let the call be inlined, or move it out of the loop.")
	case carriedValue:
		return because("each iteration needs a value from the one before, and that is no simple sum", "Split the work into independent chains.")
	case dependence:
		return because("a dependence through memory: an iteration may read what an earlier one wrote", "Write to another array than you read, or give the dependent part a loop of its own.")
	case unknownAddresses:
		return because("its addresses are computed, so the compiler cannot tell the array bounds or rule out an overlap", "If you can, index by the loop's counter.")
	case branches:
		return because("it has control flow, such as a branch or an early exit", "If you can, compute both sides and select one.")
	case mathCall:
		return because("it calls a math function that may set errno", "Build with -fno-math-errno.")
	case floatOrder:
		if isRust {
			return because("that would reorder floating-point operations", "Keep several partial results, for instance over chunks_exact(8).")
		}
		return because("that would reorder floating-point operations", floatCure)
	case overlap:
		return because("its arrays may overlap (alias)", "Mark the pointers restrict, or build with -O3, which adds a check at run time.")
	case remainder:
		return because("it would need a second loop for the last iterations, which -O2 does not allow", "Build with -O3 or -fvect-cost-model=dynamic.")
	case unsupported:
		return because("the target has no vector instruction for one of its operations", "A newer target, such as -march=native, may have one.")
	case noGain:
		return because("the compiler expects no gain on this target", "")
	}
	if text = strings.TrimSpace(text); text == "" {
		return Advice{}
	}
	return because(Quote(text), "")
}

// Calling returns the advice for a loop whose machine code calls a function. gcc takes a square root
// in line, with a branch to the library's for setting errno, and then blames that branch.
func (a Advice) Calling(symbol string) Advice {
	if strings.HasPrefix(symbol, "sqrt") && a == branches.advice("", "") {
		return mathCall.advice("", "")
	}
	return a
}

const inliningCure = "Move its rare paths into another function"

func tooCostly(detail, cure string) Advice {
	return Advice{Message: fmt.Sprintf("not inlined: too costly (%s)", detail), Cure: inliningCure + cure + "."}
}

// Quote puts text from a record or a source file between backticks, on one line and at a length that fits there.
func Quote(text string) string {
	const maxRunes = 80
	runes := []rune(strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " "))
	if len(runes) > maxRunes {
		runes = append(runes[:maxRunes-1], '…')
	}
	return "`" + string(runes) + "`"
}

// A phrase is a compiler's words for an obstacle.
type phrase struct {
	text string
	obstacle
}

// firstPhrase returns the obstacle of the first phrase that is found, or other.
func firstPhrase(phrases []phrase, found func(text string) bool) obstacle {
	for _, p := range phrases {
		if found(p.text) {
			return p.obstacle
		}
	}
	return other
}
