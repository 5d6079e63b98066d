package history

import (
	"maps"

	"github.com/hotlens/hotlens/internal/base/regular"
)

const ownersKind = "owners"

// An Owner is the binaries that one version of a profile was seen with.
type Owner struct {
	Profile  string
	Programs map[string]string // their identities, by path
}

// Owners returns what is known of the profiles in a folder, by path. It is never nil.
func (s *Store) Owners(folder string) map[string]Owner {
	owners := map[string]Owner{}
	s.getValue(ownersKind, folder, &owners)
	return owners
}

// SetOwners replaces that, and forgets the profiles that are gone.
func (s *Store) SetOwners(folder string, owners map[string]Owner) {
	maps.DeleteFunc(owners, func(path string, _ Owner) bool { return regular.StampOf(path) == regular.Stamp{} })
	s.putValue(ownersKind, folder, owners)
}
