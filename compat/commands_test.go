package compat

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	answers := object{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/commands.txt")))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			answers[line] = s.run(t, line)
		}
	}
	// Shell completion lists a command's flags in a form that is meant for programs.
	for _, command := range []string{"report", "annotate", "diff", "lookup", "bat", "doctor", "serve"} {
		var flags []any
		for line := range strings.Lines(string(must(s.command(t, ".", "__complete", command, "-").Output()))) {
			if line[0] == '-' {
				flags = append(flags, strings.Fields(line)[0])
			}
		}
		answers[command] = object{"flags": flags}
	}
	compareWithRecord(t, "commands", answers)
}

// run runs a line of commands.txt.
func (s sandbox) run(t *testing.T, line string) object {
	line, input, _ := strings.Cut(line, "<")
	words := strings.Fields(line)
	cmd := s.command(t, words[0], words[1:]...)
	cmd.Stdin = strings.NewReader(strings.Join(strings.Fields(input), "\n"))
	out, err := cmd.Output()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	answer := object{"exit": json.Number(strconv.Itoa(cmd.ProcessState.ExitCode()))}
	if slices.Contains(words, "--json") && len(out) > 0 {
		values := s.decode(t, out)
		answer["json"] = values
		if len(values) == 1 {
			answer["json"] = values[0]
		}
		answer["oneValuePerLine"] = strings.Count(string(out), "\n") == len(values)
	} else {
		answer["prints"] = len(out) > 0
	}
	return answer
}
