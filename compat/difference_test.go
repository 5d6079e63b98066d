package compat

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A comparison finds what was removed from a record or changed in it.
type comparison struct {
	// released holds each field that the record has anywhere, as "parent.name". Such a field means
	// something by its absence, as "stale" does, so it does not count as added where it turns up.
	released map[string]bool
	found    []string
}

// differences returns a line for each value of the record that the answers lack or contradict.
func differences(record, answers object) []string {
	c := comparison{released: map[string]bool{}}
	for _, answer := range record {
		c.learn("", answer)
	}
	for _, question := range slices.Sorted(maps.Keys(record)) {
		c.compare(question+" | ", "", record[question], answers[question])
	}
	return c.found
}

func (c *comparison) learn(field string, value any) {
	switch v := value.(type) {
	case object:
		for name := range v {
			c.released[field+"."+name] = true
			c.learn(name, v[name])
		}
	case []any:
		for _, element := range v {
			c.learn(field, element)
		}
	}
}

func (c *comparison) differ(place, was, is string) {
	c.found = append(c.found, fmt.Sprintf("%s: %s -> %s", strings.TrimRight(place, ". |"), was, is))
}

func (c *comparison) compare(place, field string, was, is any) {
	switch was := was.(type) {
	case object:
		if is, ok := is.(object); ok {
			c.compareObjects(place, field, was, is)
			return
		}
	case []any:
		if is, ok := is.([]any); ok {
			c.compareLists(place, field, was, is)
			return
		}
	}
	if compact(was) != compact(is) {
		c.differ(place, compact(was), compact(is))
	}
}

func (c *comparison) compareObjects(place, field string, was, is object) {
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if value, ok := is[name]; ok {
			c.compare(place+name+".", name, was[name], value)
		} else {
			c.differ(place+name, compact(was[name]), "absent")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(is)) {
		if _, ok := was[name]; !ok && c.released[field+"."+name] {
			c.differ(place+name, "absent", compact(is[name]))
		}
	}
}

// openLists names the lists that may gain elements under new keys, and have no order.
var openLists = []string{"warnings", "commands", "flags"}

func (c *comparison) compareLists(place, field string, was, is []any) {
	place = strings.TrimSuffix(place, ".")
	wasKeys, isKeys := keys(was), keys(is)
	var wasOrder, isOrder []string
	for i, key := range wasKeys {
		if j := slices.Index(isKeys, key); j >= 0 {
			wasOrder = append(wasOrder, key)
			c.compare(place+"["+key+"].", field, was[i], is[j])
		} else {
			c.differ(place+"["+key+"]", "present", "absent")
		}
	}
	if slices.Contains(openLists, field) {
		return
	}
	for _, key := range isKeys {
		if slices.Contains(wasKeys, key) {
			isOrder = append(isOrder, key)
		} else {
			c.differ(place+"["+key+"]", "absent", "present")
		}
	}
	if !slices.Equal(wasOrder, isOrder) {
		c.differ(place+" order", strings.Join(wasOrder, ", "), strings.Join(isOrder, ", "))
	}
}

// keys names a list's elements, so that one that is lost does not make all after it differ.
func keys(list []any) []string {
	var names []string
	seen := map[string]int{}
	for _, element := range list {
		name := key(element)
		if seen[name]++; name == "" || seen[name] > 1 {
			name += fmt.Sprint("#", seen[name])
		}
		names = append(names, name)
	}
	return names
}

func key(element any) string {
	fields, ok := element.(object)
	if !ok {
		return fmt.Sprint(element)
	}
	for _, name := range []string{"code", "symbol", "address"} {
		if fields[name] != nil {
			return fmt.Sprint(fields[name])
		}
	}
	var parts []string
	for _, name := range []string{"path", "line", "position", "range"} {
		if fields[name] != nil {
			parts = append(parts, key(fields[name]))
		}
	}
	if start, ok := fields["start"]; ok {
		return key(start)
	}
	return strings.Join(parts, ":")
}

func TestDifferences(t *testing.T) {
	const released = `{"total":7,"lines":[{"line":1,"count":3},{"line":2,"count":4,"stale":true}],"warnings":[{"code":"old","message":"a"}]}`
	for _, test := range []struct{ name, from, to, want string }{
		{"added field", `"count":3`, `"count":3,"own":5`, ""},
		{"added warning", `{"code"`, `{"code":"new"},{"code"`, ""},
		{"other wording", `"a"`, `"b"`, ""},
		{"changed value", `"count":4`, `"count":5`, "q | lines[2].count: 4 -> 5"},
		{"changed type", `7`, `"7"`, `q | total: 7 -> "7"`},
		{"removed field", `"total":7,`, ``, "q | total: 7 -> absent"},
		{"released field turns up", `"count":3`, `"count":3,"stale":true`, "q | lines[1].stale: absent -> true"},
		{"removed line", `{"line":1,"count":3},`, ``, "q | lines[1]: present -> absent"},
		{"added line", `"lines":[`, `"lines":[{"line":0},`, "q | lines[0]: absent -> present"},
		{"removed warning", `"old"`, `"new"`, "q | warnings[old]: present -> absent"},
		{
			"other order", `{"line":1,"count":3},{"line":2,"count":4,"stale":true}`, `{"line":2,"count":4,"stale":true},{"line":1,"count":3}`,
			"q | lines order: 1, 2 -> 2, 1",
		},
	} {
		both := sandbox("/root").decode(t, []byte(released+strings.Replace(released, test.from, test.to, 1)))
		if got := strings.Join(differences(object{"q": both[0]}, object{"q": both[1]}), "\n"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestCorrections(t *testing.T) {
	found := []string{"q | total: 7 -> 8"}
	for corrections, want := range map[string]int{
		"":                                      1,
		"# Why.\nlsp: q | total: 7 -> 8\n":      0,
		"# Why.\nlsp: q | total: 7 -> 9\n":      2,
		"# Why.\n\nlsp: q | total: 7 -> 8\n":    2,
		"# Why.\ncommands: q | total: 7 -> 8\n": 1,
	} {
		if got := judge("lsp", found, corrections); len(got) != want {
			t.Errorf("with the corrections %q, got %q, want %d failures", corrections, got, want)
		}
	}
}
