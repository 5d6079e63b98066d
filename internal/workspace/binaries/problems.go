package binaries

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// The codes of the problems that keep a binary from giving lines.
const (
	CodeMissing          = "binary-missing"
	CodeUnreadable       = "binary-unreadable"
	CodeMismatch         = "profile-mismatch"
	CodeNoDebugInfo      = "no-debug-info"
	CodeBoltInputMissing = "bolt-input-missing"
	CodeNoBAT            = "no-bat"
)

const (
	cureNoBAT     = "Run llvm-bolt with -enable-bat, and keep the note when stripping (strip -g does)."
	cureBoltInput = "Put the binary that was given to llvm-bolt beside it, or name it with --binary or the binaries setting."
)

// CauseOf returns what keeps a binary, taken by itself, from giving true lines, or nil.
func CauseOf(info indexer.Info) *problem.Problem {
	p := &problem.Problem{Path: info.Path}
	switch {
	case info.HasBAT && !info.HasDWARF:
		p.Code, p.Cure = CodeBoltInputMissing, cureBoltInput
		p.Message = info.Path + " was optimized by BOLT, and its input, which has the line tables, was not found"
	case info.Bolted && info.HasDWARF:
		p.Code, p.Cure = "bolt-debug-info", cureNoBAT
		if info.HasBAT {
			p.Cure = cureBoltInput
		}
		p.Message = info.Path + ": using the debug info that BOLT rewrote, in which code from gcc can have the wrong file names"
	case info.Bolted:
		p.Code, p.Cure = CodeNoBAT, cureNoBAT
		p.Message = info.Path + " was optimized by BOLT with neither address translation nor debug info, so only its functions have counts"
	case !info.HasLines():
		p.Code, p.Cure = CodeNoDebugInfo, cureNoDebugInfo(info.Path)
		if info.MachO {
			p.Cure = strings.Replace(p.Cure, "debug file", "dSYM bundle", 1)
		}
		p.Message = info.Path + " has no DWARF debug info, so none of its lines has a count"
	default:
		return nil
	}
	return p
}

// Unreadable explains an error in opening or reading a binary.
func Unreadable(path string, err error) problem.Problem {
	if errors.Is(err, fs.ErrNotExist) {
		return problem.Problem{Code: CodeMissing, Path: path, Message: path + ": no such binary", Cure: "Build it, or correct the path."}
	}
	if errors.Is(err, fs.ErrPermission) {
		return problem.Problem{Code: CodeUnreadable, Path: path, Message: path + ": permission denied", Cure: "Make it readable, or name a copy."}
	}
	message := err.Error()
	if !strings.Contains(message, path) {
		message = path + ": " + message
	}
	return problem.Problem{
		Code: CodeUnreadable, Path: path, Message: message,
		Cure: "Name the linked program or library that was profiled; if it is cut short, build or copy it again.",
	}
}

// Stripped says that a binary lacks the symbols by which a profile names its functions.
func Stripped(profilePath, path string) problem.Problem {
	return problem.Problem{
		Code: CodeNoDebugInfo, Path: path,
		Message: fmt.Sprintf("%s is stripped, so the functions that %s names cannot be found in it", path, profilePath),
		Cure:    "Put its debug file beside it, or name the unstripped binary with --binary or the binaries setting.",
	}
}
