package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// A decoder turns the values of a JSON object or a TOML table into Settings.
// A value that does not fit costs a warning and that one setting.
type decoder struct {
	path     string         // of the settings file; "" for an editor's settings
	lines    map[string]int // where each key is in that file
	settings Settings
	warnings []problem.Problem
}

// setters has an entry for each valid key.
func (d *decoder) setters() map[string]func(key string, value any) {
	s := &d.settings
	return map[string]func(string, any){
		"profiles":    func(k string, v any) { s.Profiles = d.list(k, v) },
		"binaries":    func(k string, v any) { s.Binaries = d.list(k, v) },
		"sourceMap":   func(k string, v any) { s.SourceMap = d.prefixes(k, v) },
		"metric":      func(k string, v any) { s.Metric = d.text(k, v) },
		"revision":    func(k string, v any) { s.Revision = d.text(k, v) },
		"baseline":    func(k string, v any) { s.Baseline = d.text(k, v) },
		"inlayHints":  func(k string, v any) { s.InlayHints = d.flag(k, v) },
		"diagnostics": func(k string, v any) { s.Diagnostics = d.flag(k, v) },
		"debuginfod":  func(k string, v any) { s.Debuginfod = d.list(k, v) },
		"own":         func(k string, v any) { s.Own = d.list(k, v) },
		"libraries":   func(k string, v any) { s.Libraries = d.list(k, v) },
		"cost":        func(k string, v any) { d.view(k, func(view *View) { view.Cost = d.text(k, v) }) },
		"thread":      func(k string, v any) { s.View.Thread = d.nameOrID(k, v) },
		"process":     func(k string, v any) { s.View.Process = d.nameOrID(k, v) },
		"label":       func(k string, v any) { d.view(k, func(view *View) { view.Label = d.list(k, v) }) },
		"focus":       func(k string, v any) { s.View.Focus = d.text(k, v) },
		"time":        func(k string, v any) { d.view(k, func(view *View) { view.Time = d.text(k, v) }) },

		"remarkDiagnostics": func(k string, v any) { s.RemarkDiagnostics = d.flag(k, v) },
	}
}

func (d *decoder) decode(values map[string]any) {
	setters := d.setters()
	keys := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(keys, func(a, b string) int { return d.lines[a] - d.lines[b] })
	for _, key := range keys {
		switch set, known := setters[key]; {
		case !known:
			d.unknown(key, slices.Sorted(maps.Keys(setters)))
		case values[key] != nil:
			set(key, values[key])
		}
	}
}

func (d *decoder) fromFile() bool { return d.path != "" }

func (d *decoder) unknown(key string, valid []string) {
	best, isTypo := nearest(key, valid)
	message := fmt.Sprintf("unknown setting %q", key)
	switch {
	case isTypo:
		d.warn(key, fmt.Sprintf("%s; did you mean %q?", message, best), fmt.Sprintf("Rename it to %s.", best))
	case d.fromFile(): // An editor's section also holds its extension's settings.
		d.warn(key, fmt.Sprintf("%s; the nearest is %q", message, best), "Remove it. The settings are "+strings.Join(valid, ", ")+".")
	}
}

func (d *decoder) warn(key, message, cure string) {
	place := "editor settings"
	if d.fromFile() {
		place = fmt.Sprintf("%s:%d", d.path, d.lines[key])
	}
	d.warnings = append(d.warnings, problem.Problem{Code: "setting-ignored", Message: place + ": " + message, Path: d.path, Cure: cure})
}

func (d *decoder) text(key string, value any) string {
	text, ok := value.(string)
	if !ok {
		d.warn(key, fmt.Sprintf("%s takes text, not %v", key, value), "Write the value in quotes.")
	}
	text = strings.TrimSpace(text)
	isFilter := slices.Contains([]string{"thread", "process", "label", "focus"}, key) // a label's value may well be a URL
	if d.fromFile() && !isFilter && isRemote(text) {
		d.warn(key, fmt.Sprintf("%s cannot name another machine in a file that comes with the repository", key), ownSettingsCure)
		return ""
	}
	return text
}

const ownSettingsCure = "If you trust it, put it in your editor's settings or on the command line."

// isRemote reports whether s is a URL or a Windows network path.
func isRemote(s string) bool {
	return strings.Contains(s, "://") || strings.HasPrefix(strings.ReplaceAll(s, `\`, "/"), "//")
}

func (d *decoder) list(key string, value any) []string {
	if d.fromFile() && key == "debuginfod" {
		d.warn(key, "debuginfod cannot be turned on by a file that comes with the repository", ownSettingsCure)
		return nil
	}
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	var list []string
	for _, item := range items {
		if item == nil {
			continue
		}
		if text := d.text(key, item); text != "" {
			list = append(list, text)
		}
	}
	return list
}

func (d *decoder) flag(key string, value any) *bool {
	if on, ok := value.(bool); ok {
		return &on
	}
	if value != "" {
		d.warn(key, fmt.Sprintf("%s takes true or false, not %#v", key, value), "Write true or false, without quotes.")
	}
	return nil
}

func (d *decoder) prefixes(key string, value any) map[string]string {
	const cure = `Write each pair as "/recorded/prefix" = "local/prefix", with the quotes.`
	table, ok := value.(map[string]any)
	// Lua and Lisp cannot tell an empty table from an empty list.
	if list, isList := value.([]any); !ok && value != "" && (!isList || len(list) > 0) {
		d.warn(key, key+" takes a table of prefixes", cure)
	}
	var prefixes map[string]string
	for _, from := range slices.Sorted(maps.Keys(table)) {
		to, isText := table[from].(string)
		_, isSetting := d.setters()[from]
		switch {
		case table[from] == nil:
		case isSetting && d.fromFile():
			d.warn(key, fmt.Sprintf("the setting %s stands inside [%s]", from, key), fmt.Sprintf("Move it above the line [%s].", key))
		case !isText:
			d.warn(key, fmt.Sprintf("%s has no path for %q", key, from), cure)
		case strings.TrimSpace(to) == "" || d.text(key, to) != "":
			if prefixes == nil {
				prefixes = map[string]string{}
			}
			prefixes[from] = strings.TrimSpace(to)
		}
	}
	return prefixes
}

// nearest returns the valid key that is most like key, and whether key looks like a slip for it.
func nearest(key string, valid []string) (best string, isTypo bool) {
	const longest, slips = 64, 3
	key = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(key[:min(len(key), longest)]))
	distanceTo := func(v string) int { return editDistance(key, strings.ToLower(v)) }
	best = slices.MinFunc(valid, func(a, b string) int { return distanceTo(a) - distanceTo(b) })
	return best, distanceTo(best) <= min(slips, len(key)/2)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
