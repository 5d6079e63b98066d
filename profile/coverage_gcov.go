package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// maxGcovSize is far above the JSON of a large program, all of which has to be in memory.
const maxGcovSize = 1 << 30

// A gcovDocument is what gcov --json-format writes for one object file.
type gcovDocument struct {
	Folder string `json:"current_working_directory"`
	Files  []struct {
		File      string
		Functions []struct {
			Name    string
			Line    int32  `json:"start_line"`
			Entries uint64 `json:"execution_count"`
		}
		Lines []struct {
			Line     int32  `json:"line_number"`
			Function string `json:"function_name"`
			Count    *uint64
		}
	}
}

// detectGcov allows for the keys' order, which is arbitrary before gcc 14.
func detectGcov(h *head) bool {
	has := func(key string) bool { return strings.Contains(h.text, `"`+key+`":`) }
	return strings.HasPrefix(strings.TrimSpace(h.text), "{") && (has("gcc_version") && has("files") || has("unexecuted_block"))
}

// readGcov reads any number of documents, as gcov --stdout writes them.
func readGcov(in *input, b *builder) error {
	text, err := in.readText(maxGcovSize)
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var document gcovDocument
		start := decoder.InputOffset()
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return gcovError(err, start, int64(len(text)))
		}
		if err := document.addTo(b); err != nil {
			return err
		}
	}
}

func gcovError(err error, start, size int64) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &Error{Offset: e.Offset, Reason: e.Error(), Cure: cureDamaged}
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &Error{
			Offset: start + e.Offset, Reason: fmt.Sprintf("%s cannot be %.40s", strings.ToLower(e.Field), e.Value),
			Cure: "Run gcov again. If threads have spoilt the counts, build with -fprofile-update=atomic.",
		}
	}
	return &Error{Offset: size, Reason: "the file is cut short", Cure: cureCut}
}

func (d *gcovDocument) addTo(b *builder) error {
	for _, file := range d.Files {
		name := strings.ReplaceAll(file.File, `\`, "/")
		if hasDrive := strings.Index(name, ":/") == 1; !path.IsAbs(name) && !hasDrive {
			name = path.Join(d.Folder, name)
		}
		declared := map[string]int32{}
		for _, f := range file.Functions {
			declared[f.Name] = f.Line
			b.addEntries(coveredFunction{name, f.Name, f.Line}, f.Entries)
		}
		for _, l := range file.Lines {
			if l.Count == nil {
				return &Error{Reason: fmt.Sprintf("line %d of %.200q has no count", l.Line, name), Cure: "Run gcov again."}
			}
			b.addLineCount(coveredFunction{name, l.Function, declared[l.Function]}.place(l.Line), *l.Count)
		}
	}
	return nil
}
