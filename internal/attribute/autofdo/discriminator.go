package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
)

// lineSite returns the site of a position in a function. LLVM keeps 16 bits of
// the distance, so code with no line, or from another file, has a site too.
func lineSite(p indexer.Position, f *indexer.Function) site {
	return site{(p.Line - f.Line) & 0xffff, p.Discriminator}
}

// With probes, the discriminator of a call holds the index of its probe.
const (
	probeTag     = 7
	probeHasBase = 1 << 28
)

func holdsProbe(discriminator uint32) bool {
	return discriminator&probeTag == probeTag && discriminator > probeTag
}

// probeIndex returns the probe of a call, or 0 if it has none.
func probeIndex(discriminator uint32) uint32 {
	switch {
	case !holdsProbe(discriminator):
		return 0
	case discriminator&probeHasBase != 0:
		return discriminator >> 3 & 0x1fff
	}
	return discriminator >> 3 & 0xffff
}

// baseDiscriminator returns the part of a discriminator that LLVM's tools put in a profile, whichever compiler wrote it.
func baseDiscriminator(d uint32) uint32 {
	const absent, long = 1, 1 << 6
	switch {
	case holdsProbe(d) && d&probeHasBase != 0:
		return d >> 16 & 7
	case d&absent != 0:
		return 0
	case d&long != 0:
		return d>>2&0xfe0 | d>>1&0x1f
	}
	return d >> 1 & 0x1f
}

// discriminate keeps the items of one line that have the wanted discriminator, or all if none has.
// A profile usually holds the base discriminator, but a flow-sensitive one holds the whole value.
func discriminate[T any](onLine []T, wanted uint32, discriminatorOf func(T) uint32) []T {
	for _, decode := range []func(uint32) uint32{baseDiscriminator, func(d uint32) uint32 { return d }} {
		differs := func(each T) bool { return decode(discriminatorOf(each)) != wanted }
		if slices.ContainsFunc(onLine, func(each T) bool { return !differs(each) }) {
			return slices.DeleteFunc(onLine, differs)
		}
	}
	return onLine
}
