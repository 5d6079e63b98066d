package remark

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An llvmDocument is one remark as LLVM writes it.
type llvmDocument struct {
	Pass     string       `yaml:"Pass"`
	Name     string       `yaml:"Name"`
	At       llvmPosition `yaml:"DebugLoc"`
	Function string       `yaml:"Function"`
	Args     []struct {
		At     llvmPosition      `yaml:"DebugLoc"`
		Values map[string]string `yaml:",inline"`
	} `yaml:"Args"`
}

type llvmPosition struct {
	File   string `yaml:"File"`
	Line   uint32 `yaml:"Line"`
	Column uint32 `yaml:"Column"`
}

// arg returns the first argument of that name, and its position.
func (d *llvmDocument) arg(name string) (string, Position) {
	for _, a := range d.Args {
		if value, ok := a.Values[name]; ok {
			return value, Position(a.At)
		}
	}
	return "", Position{}
}

func (d *llvmDocument) number(name string) int {
	text, _ := d.arg(name)
	n, _ := strconv.Atoi(text)
	return n
}

func (d *llvmDocument) remark(topic Topic, advice Advice) Remark {
	return Remark{Topic: topic, Pass: d.Pass, Function: d.Function, At: Position(d.At), Advice: advice}
}

// An llvmReader picks documents by their first lines, and gives the few that it wants to the YAML library,
// which is a hundred times too slow for the rest.
type llvmReader struct {
	*builder
	inDocument, skipping bool
	vectorizer, inliner  bool // the document's pass
	text                 []byte

	reason *llvmDocument // the weightiest that the vectorizer has given for the loop that it is at
}

func readLLVM(b *builder, r io.Reader) error { return eachLine(r, (&llvmReader{builder: b}).line) }

func (r *llvmReader) line(line []byte) error {
	switch {
	case line == nil && r.inDocument:
		return errCutShort
	case line == nil:
		return r.endLoop(nil)
	case line[0] == '-' && bytes.HasPrefix(line, []byte("---")):
		if r.inDocument {
			return errors.New(`a remark starts before the one above has ended with "..."`)
		}
		r.inDocument, r.skipping, r.text = true, false, r.text[:0]
	case string(line) == "...":
		wanted := r.inDocument && !r.skipping
		if r.inDocument = false; wanted {
			return r.decode()
		}
	case !r.inDocument && line[0] != '#':
		return errors.New(`want the start of a remark, such as "--- !Missed"`)
	case r.inDocument && !r.skipping:
		if len(r.text)+len(line) > maxLine {
			return fmt.Errorf("the remark is larger than the limit of %d MiB", maxLine>>20)
		} else if r.skipping = !r.wants(line); !r.skipping {
			r.text = append(append(r.text, line...), '\n')
		}
	}
	return nil
}

// wants reports whether a document can still be of use, given its next line.
func (r *llvmReader) wants(line []byte) bool {
	key, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.Trim(value, ` '"`)
	switch string(key) {
	case "Pass":
		r.vectorizer, r.inliner = string(value) == "loop-vectorize", string(value) == "inline"
	case "Name":
		switch string(value) {
		case "InstructionCount":
			if r.Instructions == nil {
				r.Instructions = map[string]int{}
			}
		case "TooCostly", "LoopSpillReloadCopies", "LoadWithLoopInvariantAddressInvalidated":
		default:
			return r.vectorizer
		}
	case "Function": // A caller may have been inlined since, so the callee is what counts.
		return r.inliner || r.Function(string(value))
	case "  - Callee":
		return r.Function(string(value))
	}
	return true
}

func (r *llvmReader) decode() error {
	d := new(llvmDocument)
	if err := yaml.Unmarshal(r.text, d); err != nil || d.Pass == "" || d.Name == "" {
		return errors.New("the remark that ends here is not in LLVM's YAML")
	}
	switch d.Name {
	case "InstructionCount":
		if r.Instructions != nil && len(r.Instructions) < maxRemarks {
			r.Instructions[d.Function] = d.number("NumInstructions")
		}
		return nil
	case "TooCostly":
		force := ", or mark it always_inline"
		if strings.HasSuffix(d.At.File, ".rs") {
			force = ", or mark it #[inline(always)]"
		}
		remark := d.remark(Inlining, tooCostly(fmt.Sprintf("cost %d, threshold %d", d.number("Cost"), d.number("Threshold")), force))
		_, remark.Callee = d.arg("Callee")
		return r.add(remark)
	case "LoopSpillReloadCopies":
		return r.add(d.remark(Spills, spills(d.number("NumSpills")+d.number("NumFoldedSpills"), d.number("NumReloads")+d.number("NumFoldedReloads"))))
	case "LoadWithLoopInvariantAddressInvalidated":
		return r.add(d.remark(RepeatedLoad, Advice{
			Message: "a loop-invariant load is repeated in each iteration, since a store in the loop might change its value",
			Cure:    "Copy the value to a local variable before the loop.",
		}))
	}
	return r.vectorize(d)
}

func spills(stores, loads int) Advice {
	const minSpills = 3 // fewer hide behind the loop's other work
	if stores+loads < minSpills {
		return Advice{}
	}
	return Advice{
		Message: fmt.Sprintf("the loop runs out of registers (spills: %d, reloads: %d)", stores, loads),
		Cure:    "Keep fewer values alive at once, for instance by splitting the loop.",
	}
}

// vectorize follows the vectorizer, which gives its reasons first, and then its verdict at the loop.
func (r *llvmReader) vectorize(d *llvmDocument) error {
	isOtherLoop := r.reason != nil && r.reason.Function != d.Function
	if isOtherLoop {
		if err := r.endLoop(nil); err != nil {
			return err
		}
	}
	switch d.Name {
	case "Vectorized":
		width, _ := d.arg("VectorizationFactor")
		remark := d.remark(Vectorization, Advice{Message: Vectorized})
		if _, err := strconv.Atoi(width); err == nil {
			remark.Message += ", " + width + " elements at a time"
		}
		remark.Passed, r.reason = true, nil
		return r.add(remark)
	case "MissedDetails":
		return r.endLoop(d)
	case "VectorizationNotBeneficial", "PotentiallyFaultingLoadsNotSupported", "UncountableEarlyExitLoopsDisabled": // no verdict follows these
		r.reason = d
		return r.endLoop(d)
	}
	if !strings.HasPrefix(d.Name, "Interleav") && (r.reason == nil || d.obstacle() < r.reason.obstacle()) {
		r.reason = d
	}
	return nil
}

// endLoop adds the verdict on a loop that was not vectorized. Without one, a reason stands at its own position.
func (r *llvmReader) endLoop(verdict *llvmDocument) error {
	reason := r.reason
	r.reason = nil
	if verdict = cmp.Or(verdict, reason); verdict == nil {
		return nil
	}
	remark := verdict.remark(Vectorization, Advice{})
	if reason != nil {
		text, _ := reason.arg("String")
		if len(reason.Args) > 1 {
			text += reason.Args[1].Values["String"]
		}
		remark.Advice = reason.obstacle().advice(verdict.At.File, strings.TrimPrefix(text, notVectorized))
		if reason.At != verdict.At {
			remark.Cause = Position(reason.At)
		}
	}
	return r.add(remark)
}

func (d *llvmDocument) obstacle() obstacle {
	for _, a := range d.Args {
		if strings.Contains(a.Values["String"], "-fno-math-errno") {
			return mathCall
		}
	}
	return firstPhrase([]phrase{
		{"EarlyExit", earlyExit}, {"PotentiallyFaulting", earlyExit}, {"Uncountable", unknownCount}, {"NumberOfIterations", unknownCount},
		{"Libcall", call}, {"CantVectorizeCall", call}, {"NonReductionValue", carriedValue}, {"UnsafeDep", dependence},
		{"ArrayBounds", unknownAddresses}, {"CantReorderMemOps", overlap}, {"CantReorderFPOps", floatOrder}, {"NotBeneficial", noGain},
	}, func(text string) bool { return strings.Contains(d.Name, text) })
}
