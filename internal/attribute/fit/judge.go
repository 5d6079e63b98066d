package fit

import (
	"cmp"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Part describes the records that a profile has for one binary.
type Part struct {
	Weight    uint64
	Places    int  // how many it names; for a profile of blocks, how many functions
	Exact     bool // no record is a slip of the hardware
	ByAddress bool // it names places by address, not by function
	Samples   bool // it has samples, not branches

	BoltOutput     bool // it names a binary, and the candidate is one of BOLT's outputs
	MappingsDiffer bool // see MappingsFit
}

// A Judge collects the findings on one part.
type Judge struct {
	part      Part
	result    Result
	functions map[*indexer.Symbol]*evidence
	last      *evidence
	lightest  uint64 // the least weight of a record, which is taken for that of one sample
}

// evidence is the findings on one function.
type evidence struct {
	function                    *indexer.Symbol
	confirmed, refuted, suspect int
	weight, refutedWeight       uint64
}

// NewJudge returns a judge that has seen no record yet.
func NewJudge(part Part) *Judge {
	return &Judge{part: part, functions: map[*indexer.Symbol]*evidence{}}
}

// NoteUnnamed notes a record in a function that the binary lacks.
func (j *Judge) NoteUnnamed(weight uint64) {
	j.result.Unnamed++
	j.result.UnnamedShare += share(weight, cmp.Or(j.part.Weight, 1))
}

// Note notes the finding on a record in f.
func (j *Judge) Note(f *indexer.Symbol, weight uint64, found Finding) {
	e := j.evidenceOn(f)
	saturate.Grow(&e.weight, weight)
	if weight > 0 {
		j.lightest = min(cmp.Or(j.lightest, weight), weight)
	}
	switch found {
	case Confirmed:
		e.confirmed++
		j.result.Confirmed++
	case Suspect:
		e.suspect++
		j.result.Suspect++
	case Refuted:
		e.refuted++
		j.result.Refuted++
		saturate.Grow(&e.refutedWeight, weight)
	}
}

func (j *Judge) evidenceOn(f *indexer.Symbol) *evidence {
	if j.last == nil || j.last.function != f { // records come in runs of one function
		if j.last = j.functions[f]; j.last == nil {
			j.last = &evidence{function: f}
			j.functions[f] = j.last
		}
	}
	return j.last
}

// onlySlips reports whether a part that names addresses is refuted no more often than the hardware slips.
// An edit would have moved the code after it, and refuted far more.
func (j *Judge) onlySlips() bool {
	var refuted uint64
	for _, e := range j.functions {
		saturate.Grow(&refuted, e.refutedWeight)
	}
	rare := share(saturate.Sub(refuted, j.lightest), j.part.Weight) <= slipWeight && share(j.result.Refuted, j.result.Confirmed) <= slipRecords
	return j.part.ByAddress && !j.part.Exact && rare
}

// fails reports whether a function's records are not of its code. If the part has
// only slips, a record that was seen once is one of them, however little else the function has.
func (j *Judge) fails(e *evidence, onlySlips bool) bool {
	if onlySlips && e.refutedWeight <= saturate.Mul(uint64(e.refuted), j.lightest) {
		return false
	}
	tooSuspect := e.suspect >= minSuspects && share(e.suspect, e.confirmed) > suspectRecords
	moreThanSlips := share(e.refutedWeight, e.weight) > slipWeight || share(e.refuted, e.confirmed) > slipRecords
	return tooSuspect || e.refuted > 0 && (j.part.Exact || moreThanSlips)
}

// Verdict returns the result. Unless that is a wrong build, it names the functions whose counts must be withheld.
func (j *Judge) Verdict() (Result, map[*indexer.Symbol]bool) {
	var checked, failing int
	onlySlips := j.onlySlips()
	for _, e := range j.functions {
		if e.confirmed+e.refuted+e.suspect > 0 {
			checked++
		}
		if j.fails(e, onlySlips) {
			failing++
		}
	}
	result := j.result
	if j.isWrongBuild(share(failing, checked)) {
		result.WrongBuild, result.Withheld = true, 1
		return result, nil
	}
	var withheld uint64
	distrusted, needed := map[*indexer.Symbol]bool{}, j.confirmationsNeeded(share(failing, checked))
	for f, e := range j.functions {
		if j.fails(e, onlySlips) || e.confirmed < needed {
			distrusted[f] = true
			saturate.Grow(&withheld, max(e.weight, 1))
		}
	}
	result.Withheld = min(share(withheld, cmp.Or(j.part.Weight, 1)), 1)
	return result, distrusted
}

// confirmationsNeeded returns how many records must confirm a function, given the share of functions that fail.
func (j *Judge) confirmationsNeeded(failing float64) int {
	switch inDoubt := failing > failingByName || j.part.ByAddress && failing > failingByAddress; {
	case !inDoubt:
		return 0
	case j.part.Samples:
		return samplesNeeded
	}
	return branchesNeeded
}

func (j *Judge) isWrongBuild(failing float64) bool {
	r, unnamed := j.result, share(j.result.Unnamed, j.part.Places)
	switch {
	case j.part.MappingsDiffer, unnamed > mostlyUnnamed, r.Unnamed > 0 && len(j.functions) == 0:
		return true
	case j.part.ByAddress && j.part.Samples:
		return share(r.Refuted, r.Confirmed) > refutedSamples || j.part.BoltOutput && unnamed > unnamedInOutput
	}
	return r.misfits() > r.Confirmed && failing >= mostlyFailing
}
