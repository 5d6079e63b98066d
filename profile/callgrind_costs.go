package profile

import (
	"math"
	"strconv"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// scanCallgrindNumbers appends the numbers of a line, as far as there is room. The first are a position, and may
// be relative to last. It reports whether that was all of the line, and at least a position.
func scanCallgrindNumbers(numbers []uint64, line string, last []uint64) ([]uint64, bool) {
	const safeDigits = 19 // so many cannot overflow
	for i := 0; i < len(line); i++ {
		sign := line[i]
		if sign == ' ' || sign == '\t' {
			continue
		}
		column := len(numbers)
		if column == cap(numbers) {
			return numbers, false
		}
		if column < len(last) && (sign == '+' || sign == '-' || sign == '*') {
			i++
		}
		var n uint64
		start := i
		for ; i < len(line) && line[i]-'0' <= 9; i++ {
			n = 10*n + uint64(line[i]-'0')
		}
		if i-start > safeDigits || i < len(line) && line[i] != ' ' {
			var ok bool
			if n, i, ok = scanUnusualNumber(line, start); !ok {
				return numbers, false
			}
		}
		if (i == start) != (sign == '*') {
			return numbers, false
		}
		switch sign {
		case '+', '*':
			n += last[column]
		case '-':
			n = last[column] - n
		}
		numbers = append(numbers, n)
	}
	return numbers, len(numbers) >= len(last)
}

// scanUnusualNumber reads a word that is hexadecimal, very long or followed by a tab. It may be empty.
func scanUnusualNumber(line string, start int) (n uint64, end int, ok bool) {
	for end = start; end < len(line) && line[end] != ' ' && line[end] != '\t'; {
		end++
	}
	word := line[start:end]
	if len(word) > 2 && word[:2] == "0x" {
		n, ok = parseHex(word)
		return n, end, ok
	}
	n, err := strconv.ParseUint(word, 10, 64)
	return n, end, err == nil || word == ""
}

// readRepeats reads the lines like "+4 * 48" that continue a stretch, and returns the rest. Two in three lines are of
// this kind. It need not work out their counts, which repeat lastCost, or their lines, which the binary will tell.
func (r *callgrindReader) readRepeats(text string) string {
	cost, s := r.lastCost, &r.stretches
	if cost == "" || cost[0] != ' ' {
		return text
	}
	first, distance := len(s.steps), uint64(0)
	for len(text) > len("+10 *") && text[0] == '+' && text[1]-'1' < 9 {
		step, i := text[1]-'0', 2
		if text[i]-'0' <= 9 {
			step, i = 10*step+text[i]-'0', 3
		}
		if text[i] != ' ' {
			break
		}
		switch i++; text[i] {
		case '*':
			i++
		case '+', '-':
			i++
			fallthrough
		default:
			start := i
			for i < len(text) && text[i]-'0' <= 9 {
				i++
			}
			if i == start {
				i = len(text)
			}
		}
		end := i + len(cost)
		if end >= len(text) || text[end] != '\n' || text[i:end] != cost {
			break
		}
		s.steps, distance, text = append(s.steps, step), distance+uint64(step), text[end+1:]
	}
	repeats := len(s.steps) - first
	r.line += repeats
	r.position[0] += distance
	s.address += distance
	saturate.Grow(&r.partEvents[0].sum, saturate.Mul(s.count, uint64(repeats)))
	return text
}

// callgrindStretches gathers the counts of instructions.
type callgrindStretches struct {
	list    []stretchStart
	steps   []uint8          // of all of them
	object  *callgrindObject // of the last instruction
	address uint64
	count   uint64
}

// A stretchStart holds no pointer, so a growing list of them is no work for the collector.
type stretchStart struct {
	first     PlaceID
	firstStep int
	count     uint64
}

func (s *callgrindStretches) add(b *builder, object *callgrindObject, address, count uint64) {
	if step := address - s.address; count == s.count && object == s.object && address > s.address && step <= math.MaxUint8 {
		s.steps = append(s.steps, uint8(step))
	} else {
		s.list = append(doubled(s.list), stretchStart{object.placeAt(b, address), len(s.steps), count})
		s.object, s.count = object, count
	}
	s.address = address
}

func (s *callgrindStretches) finish() []Stretch {
	stretches, end := make([]Stretch, len(s.list)), len(s.steps)
	for i := len(s.list) - 1; i >= 0; i-- {
		start := s.list[i]
		stretches[i] = Stretch{First: start.first, Steps: s.steps[start.firstStep:end:end], Count: start.count}
		end = start.firstStep
	}
	return stretches
}
