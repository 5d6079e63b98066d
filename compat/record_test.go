package compat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type object = map[string]any

// decode reads a stream of JSON values, and takes out what is no part of the promise.
func (s sandbox) decode(t *testing.T, data []byte) []any {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var values []any
	for decoder.More() {
		var value any
		check(t, decoder.Decode(&value))
		values = append(values, s.normalize(value))
	}
	return values
}

// wording names the fields that hold text for people, which may improve. Only their presence is kept.
var wording = []string{"message", "cure", "label", "title", "tooltip", "detail", "value"}

func (s sandbox) normalize(value any) any {
	switch v := value.(type) {
	case object:
		for name, field := range v {
			if _, isText := field.(string); isText && slices.Contains(wording, name) {
				v[name] = "…"
			} else {
				v[name] = s.normalize(field)
			}
		}
	case []any:
		for i := range v {
			v[i] = s.normalize(v[i])
		}
	case string:
		return strings.ReplaceAll(v, string(s), "")
	case json.Number:
		// The last digits of a share depend on the order of the arithmetic.
		if strings.ContainsAny(string(v), ".eE") {
			return json.Number(strconv.FormatFloat(must(v.Float64()), 'g', 6, 64))
		}
	}
	return value
}

// compareWithRecord fails for each way in which the answers, by question, break the record of that name.
func compareWithRecord(t *testing.T, name string, answers object) {
	t.Helper()
	dependOnSource(t)
	path := filepath.Join("testdata", name+".json")
	if *release != "" {
		check(t, os.WriteFile(path, []byte(format(answers, "")+"\n"), 0o666))
		return
	}
	decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(path))))
	decoder.UseNumber()
	var record object
	check(t, decoder.Decode(&record))
	corrections := string(must(os.ReadFile("testdata/corrections.txt")))
	if failures := judge(name, differences(record, answers), corrections); len(failures) > 0 {
		t.Errorf("these differ from the release, as \"released -> now\". If the release was wrong, say so in testdata/corrections.txt.\n%s",
			strings.Join(failures, "\n"))
	}
}

// judge returns the differences that are not listed as corrections, and the corrections that do not hold.
func judge(name string, found []string, corrections string) (failures []string) {
	prefix := name + ": "
	var listed []string
	explained := false
	for line := range strings.Lines(corrections) {
		line = strings.TrimSpace(line)
		difference, ours := strings.CutPrefix(line, prefix)
		switch {
		case line == "" || line[0] == '#':
			explained = line != ""
		case !ours:
		case !explained:
			failures = append(failures, "a correction has no comment that explains it: "+line)
		case !slices.Contains(found, difference):
			failures = append(failures, "a correction no longer holds: "+line)
		default:
			listed = append(listed, difference)
		}
	}
	for _, difference := range found {
		if !slices.Contains(listed, difference) {
			failures = append(failures, prefix+difference)
		}
	}
	return failures
}

// format writes JSON with as much on each line as reads well in a diff.
func format(value any, indent string) string {
	const width = 220
	flat := compact(value)
	if len(flat) <= width {
		return flat
	}
	var rows []string
	switch v := value.(type) {
	case object:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			rows = append(rows, compact(name)+":"+format(v[name], indent+"\t"))
		}
	case []any:
		for _, element := range v {
			rows = append(rows, format(element, indent+"\t"))
		}
	default:
		return flat
	}
	return fmt.Sprintf("%c\n%s\t%s\n%[2]s%[4]c", flat[0], indent, strings.Join(rows, ",\n\t"+indent), flat[len(flat)-1])
}

func compact(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}
