package profile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A cover profile of Go starts with "mode: count", and has a line for each block:
//
//	PATH:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT

// maxCoveredLines bounds the lines that all blocks span together. The largest Go programs have a few million.
const maxCoveredLines = 1 << 23

// goCoverMode returns "" unless the file is a cover profile.
func (h *head) goCoverMode() (mode string) {
	for line := range h.lines() {
		if name, ok := strings.CutPrefix(line, "mode: "); ok {
			mode = name
		} else if _, _, err := parseGoBlock(line); err == nil {
			return mode
		} else {
			break
		}
	}
	return ""
}

func detectGoCover(h *head) bool {
	mode := h.goCoverMode()
	return mode == "count" || mode == "atomic"
}

type goBlock struct {
	file                           string
	first, column, last, endColumn int32
	statements                     uint64
}

func parseGoBlock(line string) (block goBlock, count uint64, err error) {
	colon := strings.LastIndexByte(line, ':')
	if colon <= 0 {
		return block, 0, fmt.Errorf("expected a path and a colon, found %.40q", line)
	}
	f := fields{line: strings.Map(func(r rune) rune {
		if r == '.' || r == ',' {
			return ' '
		}
		return r
	}, line[colon+1:])}
	block = goBlock{line[:colon], f.lineNumber(), f.lineNumber(), f.lineNumber(), f.lineNumber(), f.decimal("a number of statements")}
	count = f.decimal("a count")
	if f.end() == nil && block.last < block.first {
		return block, 0, fmt.Errorf("the block ends on line %d, before it starts", block.last)
	}
	return block, count, f.err
}

func readGoCover(in *input, b *builder) error {
	files := map[string]map[goBlock]uint64{}
	var spanned int64
	err := in.eachLine(b, func(line string) error {
		if line == "mode: set" {
			return setModeError()
		} else if strings.HasPrefix(line, "mode: ") || isComment(line) {
			return nil
		}
		block, count, err := parseGoBlock(line)
		if err != nil || block.statements == 0 {
			return err
		}
		if files[block.file] == nil {
			files[strings.Clone(block.file)] = map[goBlock]uint64{}
		}
		blocks := files[block.file]
		block.file = ""
		sum, repeats := blocks[block] // with -coverpkg, once for each package that was tested
		if !repeats {
			spanned += int64(block.last-block.first) + 1
		}
		if blocks[block] = saturate.Add(sum, count); spanned > maxCoveredLines {
			return &Error{Reason: fmt.Sprintf("the blocks span more than %d lines", maxCoveredLines), Cure: "Cover fewer packages."}
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.line = 0 // a place comes from several lines of the file
	for _, file := range slices.Sorted(maps.Keys(files)) {
		b.addGoBlocks(file, files[file])
	}
	return nil
}

// addGoBlocks gives each line the highest count of the blocks that touch it.
func (b *builder) addGoBlocks(file string, blocks map[goBlock]uint64) {
	counts, columns := map[int32]uint64{}, map[int32]int32{}
	for block, count := range blocks {
		columns[block.first] = max(columns[block.first], block.column)
		for i := range block.last - block.first + 1 {
			counts[block.first+i] = max(counts[block.first+i], count)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(counts)) {
		place := coveredFunction{file: file}.place(line)
		place.Index = uint32(columns[line])
		b.addLineCount(place, counts[line])
	}
}

func setModeError() *Error {
	return &Error{Line: 1, Reason: "with `mode: set`, Go records only whether a line ran, and not how often", Cure: "Run the tests again with -covermode=count."}
}
