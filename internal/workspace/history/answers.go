package history

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/cursor"
)

const answersKind = "answers"

// answers are the locations of some addresses of one binary, ascending.
type answers struct {
	addresses []indexer.Address
	locations []indexer.Location
}

// Locate answers from what is kept for a binary, and asks debug info for the
// rest. It adds the new answers unless some debug info was unreadable.
func (s *Store) Locate(identity string, addresses []indexer.Address,
	ask func([]indexer.Address) (*indexer.Locations, error),
) (*indexer.Locations, error) {
	if s == nil || s.cache == nil {
		return ask(addresses)
	}
	delete(s.batches, identity)
	encoded := s.get(answersKind, s.version+identity)
	kept := decodeAnswers(encoded)
	locations, missing := kept.find(addresses)
	if len(missing) == 0 {
		s.batches[identity] = func() []byte { return encoded }
		return &indexer.Locations{Of: locations}, nil
	}
	result, err := ask(missing)
	if err != nil {
		return nil, err
	}
	all := kept.merge(answers{missing, result.Of})
	encode := sync.OnceValue(all.encode)
	s.batches[identity] = encode
	if len(result.Unreadable) == 0 {
		s.draft(answersKind, s.version+identity, encode)
	}
	if len(missing) < len(addresses) {
		// Decoding makes the two batches share their files.
		result.Of, _ = decodeAnswers(encode()).find(addresses)
	}
	return result, nil
}

// locate is a symbolized.Locator.
func (a answers) locate(addresses []indexer.Address) ([]indexer.Location, error) {
	locations, missing := a.find(addresses)
	if len(missing) > 0 {
		return nil, errors.New("some addresses have no answer")
	}
	return locations, nil
}

// find returns the locations of those ascending addresses that it has, and the others.
func (a answers) find(addresses []indexer.Address) (found []indexer.Location, missing []indexer.Address) {
	if len(a.addresses) == 0 {
		return nil, addresses
	} else if slices.Equal(a.addresses, addresses) {
		return a.locations, nil
	}
	found = make([]indexer.Location, 0, len(addresses))
	i := 0
	for _, address := range addresses {
		for i < len(a.addresses) && a.addresses[i] < address {
			i++
		}
		if i < len(a.addresses) && a.addresses[i] == address {
			found = append(found, a.locations[i])
		} else {
			missing = append(missing, address)
		}
	}
	return found, missing
}

func (a answers) merge(b answers) answers {
	if len(a.addresses) == 0 {
		return b
	}
	n := len(a.addresses) + len(b.addresses)
	merged := answers{make([]indexer.Address, 0, n), make([]indexer.Location, 0, n)}
	for len(a.addresses)+len(b.addresses) > 0 {
		if len(a.addresses) == 0 || len(b.addresses) > 0 && b.addresses[0] < a.addresses[0] {
			a, b = b, a
		}
		merged.addresses = append(merged.addresses, a.addresses[0])
		merged.locations = append(merged.locations, a.locations[0])
		a.addresses, a.locations = a.addresses[1:], a.locations[1:]
	}
	return merged
}

func (a answers) encode() []byte {
	data := encodeLocations(3*len(a.addresses), a.locations)
	var previous indexer.Address
	for _, address := range a.addresses {
		data, previous = binary.AppendUvarint(data, uint64(address-previous)), address
	}
	return data
}

func decodeAnswers(data []byte) answers {
	c := cursor.New(data)
	a := answers{locations: decodeLocations(&c)}
	a.addresses = make([]indexer.Address, len(a.locations))
	var address indexer.Address
	for i := range a.addresses {
		address += indexer.Address(c.ULEB())
		a.addresses[i] = address
	}
	if c.Err() != nil {
		return answers{}
	}
	return a
}
