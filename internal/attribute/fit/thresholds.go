package fit

// One likelihood score for each function could stand in for these thresholds. It keeps more
// of a profile of samples, but lets more wrong counts through for complete fdata: see docs/figures.md.

// When one function's records are not of its code.
const (
	// Hardware now and then records a wrong address. Such slips are rare both by
	// weight and beside the confirmed records; changed code is refuted on its hot path.
	slipWeight  = 1.0 / 200
	slipRecords = 1.0 / 10
	// BOLT's passes change a few of a function's edges. A single one proves nothing.
	suspectRecords = 1.0 / 3
	minSuspects    = 2
)

// When a function that passes its checks may have done so by chance.
const (
	// A name still finds its function after an edit elsewhere, so it takes many failing
	// functions to cast doubt on the rest. An address moves with any edit before it.
	failingByName    = 1.0 / 4
	failingByAddress = 1.0 / 100
	// The function then needs this many confirmed records. A branch rarely fits other
	// code, but one x86 address in four starts an instruction: 8 do so once in 65,000 times.
	branchesNeeded = 3
	samplesNeeded  = 8
)

// When a profile as a whole is from another build.
const (
	// An edit renames a few functions; another program lacks nearly all.
	mostlyUnnamed = 3.0 / 4
	// Of sampled addresses, the right build refutes next to none, and another about three in four.
	refutedSamples = 1.0 / 10
	// Two of BOLT's outputs can agree on some functions, and have no code where the others ran.
	unnamedInOutput = 1.0 / 20
	// While a third of the functions fit, their counts are worth showing.
	mostlyFailing = 2.0 / 3
)

const (
	// Different programs share library functions, but not this many of a profile's places.
	sameProgram = 4.0 / 5
	// In the output that ran, nearly all mistranslated samples land on an instruction. In another, some do by chance.
	uncorrected = 1.0 / 10
)

// When branch records come from instrumentation, so that code without any never ran.
const (
	// Exceptions and exit unbalance some blocks. Sampling unbalances most.
	balancedBlocks = 3.0 / 4
	// Hardware sees most library calls return. A secondary entry right after a call only looks like such a return.
	callsReturning = 1.0 / 2
	minReturns     = 2
)
