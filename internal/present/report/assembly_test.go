package report

import (
	"testing"

	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func TestInlinedCallsStartAtTheUsersLine(t *testing.T) {
	frame := func(symbol string, own bool) symbolized.Frame {
		return symbolized.Frame{Function: &symbolized.Function{Symbol: symbol}, IsOwn: own, Inlined: symbol != "main"}
	}
	users := []symbolized.Frame{frame("get", true), frame("scan", true), frame("main", true)}
	for want, frames := range map[string][]symbolized.Frame{
		"":                  users[2:],
		"in get":            users,
		"in at":             append([]symbolized.Frame{frame("at", false)}, users...),
		"in at › … › deref": append([]symbolized.Frame{frame("deref", false), frame("index", false), frame("at", false)}, users...),
	} {
		if got := instructionNote(&assembly.Instruction{Frames: frames}); got != want {
			t.Errorf("the note is %q, want %q", got, want)
		}
	}
}
