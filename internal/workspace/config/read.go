package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
)

// FileName is the name of the settings file at a workspace's root.
const FileName = ".hotlens.toml"

const maxFileSize = 256 << 10

// Read returns the settings in root's settings file, if it has one, and a
// warning for each that it had to ignore. An error is a [problem.Problem].
func Read(root string) (Settings, []problem.Problem, error) {
	path := filepath.Join(root, FileName)
	data, err := regular.ReadFile(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, nil, nil
	}
	if err != nil {
		return Settings{}, nil, unreadable(path, err.Error(), "Make it a readable text file, or remove it.")
	}
	return fromTOML(path, data)
}

func fromTOML(path string, data []byte) (Settings, []problem.Problem, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return Settings{}, nil, unreadable(path, path+": not UTF-8 text", "Save it as UTF-8.")
	}
	var values map[string]any
	if err := toml.Unmarshal(data, &values); err != nil {
		place := path
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			place = fmt.Sprintf("%s:%d:%d", path, line, column)
		}
		return Settings{}, nil, unreadable(path, place+": "+strings.TrimPrefix(err.Error(), "toml: "),
			`Correct that line. A setting looks like profiles = ["build/perf.data"]; put a path with backslashes in single quotes.`)
	}
	d := decoder{path: path, lines: keyLines(data)}
	d.decode(values)
	return d.settings, d.warnings, nil
}

func unreadable(path, message, cure string) error {
	return problem.Problem{Code: "settings-unreadable", Message: message, Path: path, Cure: cure}
}

// keyLines returns the line on which each top-level key of a valid document first appears.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(data)
	line, counted, inTable := 1, uint32(0), false
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind != unstable.KeyValue {
			inTable = true
		} else if inTable {
			continue
		}
		parts := expression.Key()
		parts.Next()
		key := parts.Node()
		line += bytes.Count(data[counted:key.Raw.Offset], []byte("\n"))
		counted = key.Raw.Offset
		if lines[string(key.Data)] == 0 {
			lines[string(key.Data)] = line
		}
	}
	return lines
}

// FromJSON returns the settings in an editor's JSON, which may be bare or wrapped
// in {"hotlens": ...}, and a warning for each that it had to ignore. Null and
// empty values leave a setting unset.
func FromJSON(raw []byte) (Settings, []problem.Problem) {
	var value any
	err := json.Unmarshal(raw, &value)
	if outer, ok := value.(map[string]any); ok {
		if inner, wrapped := outer["hotlens"]; wrapped {
			value = inner
		}
	}
	var d decoder
	list, isList := value.([]any)
	switch values, isObject := value.(map[string]any); {
	case isObject:
		d.decode(values)
		d.settings.Untrusted = values["untrusted"] == true
	case len(raw) == 0, err == nil && value == nil, isList && len(list) == 0:
	default:
		d.warn("", "the hotlens section is not a JSON object", `Write it like {"profiles": ["build/perf.data"]}.`)
	}
	return d.settings, d.warnings
}
