package profile

// ExactAddresses reports whether addresses and mappings are as the kernel gave them. The
// producers of pprof files move an address back into the call before it, and merge and round mappings.
func (p *Profile) ExactAddresses() bool { return p.Format != Pprof }

// MayBeUnwound reports whether the profile leaves it open if its CallChains followed frame pointers or were unwound.
func (p *Profile) MayBeUnwound() bool { return p.Format == Samply }
