package perfdata

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// A deferredKey ties samples to their callers in user space. With --call-graph fp,defer the kernel
// collects those when the thread leaves the kernel, and writes them once, in a record of their own.
type deferredKey struct {
	cookie uint64
	tid    uint32
}

// maxRecentChains is how many chains are kept for samples that the file has later. That happens
// when a thread moves between processors, whose buffers are written in turn and hold far fewer.
const maxRecentChains = 1 << 16

// deferredChains joins the two kinds of record, in whichever order they come.
type deferredChains struct {
	waiting       map[deferredKey][]Sample
	recent, older map[deferredKey][]byte
}

// deliver visits the current sample, now or when its callers have come.
func (d *sampleDecoder) deliver() {
	s := d.sample
	if !s.isDeferred {
		d.visit(&d.sample)
		return
	}
	key := deferredKey{s.cookie, s.Thread.TID}
	s.Stack, s.Branches = slices.Clone(s.Stack), slices.Clone(s.Branches)
	s.UserRegisters, s.UserStack = nil, nil
	chain, ok := d.deferred.recent[key]
	if !ok {
		chain, ok = d.deferred.older[key]
	}
	if ok {
		d.visitWith(s, chain)
	} else {
		d.deferred.waiting[key] = append(d.deferred.waiting[key], s)
	}
}

func (d *sampleDecoder) visitWith(s Sample, chain []byte) {
	s.addCallers(chain, User)
	d.visit(&s)
}

func (d *sampleDecoder) deferredChain(r *record) error {
	c := cursor.New(r.body)
	key := deferredKey{cookie: c.U64()}
	chain := items(&c, c.U64(), 8)
	if e, _ := d.stamp(r); e != nil && e.has(sampleTID) {
		key.tid = uint32(c.U64() >> 32)
	}
	if c.Err() != nil {
		return r.damaged()
	}
	for _, s := range d.deferred.waiting[key] {
		d.visitWith(s, chain)
	}
	delete(d.deferred.waiting, key)
	if len(d.deferred.recent) >= maxRecentChains {
		d.deferred.recent, d.deferred.older = map[deferredKey][]byte{}, d.deferred.recent
	}
	d.deferred.recent[key] = slices.Clone(chain)
	return nil
}

// visitWaiting visits the samples whose callers never came, as when a thread ends in the kernel.
func (d *sampleDecoder) visitWaiting() {
	for _, key := range slices.SortedFunc(maps.Keys(d.deferred.waiting), func(a, b deferredKey) int {
		return cmp.Or(cmp.Compare(a.cookie, b.cookie), cmp.Compare(a.tid, b.tid))
	}) {
		for _, s := range d.deferred.waiting[key] {
			s.CallersLost = true
			d.visit(&s)
		}
	}
}
