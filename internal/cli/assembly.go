package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/disasm"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

type assemblyFlags struct {
	wanted bool
	syntax string
}

func (f *assemblyFlags) add(command *cobra.Command) {
	command.Flags().BoolVar(&f.wanted, "asm", false, "show the function's instructions with their counts")
	command.Flags().StringVar(&f.syntax, "syntax", string(disasm.Intel), "write x86-64 instructions in this `SYNTAX`: intel or att")
}

func (f *assemblyFlags) check(command *cobra.Command) error {
	switch given := command.Flags().Changed; {
	case f.syntax != string(disasm.Intel) && f.syntax != string(disasm.ATT):
		return fmt.Errorf("--syntax is intel or att, not %q", f.syntax)
	case given("syntax") && !f.wanted:
		return errors.New("--syntax needs --asm")
	case f.wanted && command.Flag("function").Value.String() == "":
		return errors.New("--asm needs --function")
	case f.wanted && given("base"):
		return errors.New("--asm cannot compare with --base, since two builds have no instructions in common")
	}
	return nil
}

type assemblyView struct {
	function, file, syntax string
	context                int
	asJSON                 bool
}

// maxCopies is how many copies of a function are listed as text. A template can have hundreds.
const maxCopies = 3

func (a *app) writeAssembly(ctx context.Context, r workspace.Request, s *workspace.Snapshot, v assemblyView) error {
	var path string
	if v.file != "" {
		f, err := findFile(s, v.file)
		if err != nil {
			return err
		}
		path = f.Path
	}
	copies := assembly.Find(s.Profile, v.function, path)
	if len(copies) == 0 && path != "" {
		return problem.Problem{Message: fmt.Sprintf("the profile has no function called %s in %s", v.function, v.file), Cure: "Leave out --file."}
	} else if len(copies) == 0 {
		return noSuchFunction(s.Heat, v.function)
	}
	code := s
	if s.Profile.Symbols[copies[0].Symbols[0]].Module == symbolized.NoModule {
		var err error
		if code, err = s.ByAddress(ctx, r); err != nil {
			return relative(s.Root, problem.From(err))
		}
		if copies = assembly.Find(code.Profile, v.function, path); len(copies) == 0 {
			return problem.Problem{
				Message: "the code of " + v.function + " that was profiled is in no binary here",
				Cure:    "Profile it again, or name the profiled binary with --binary.",
			}
		}
	}
	copies = assembly.Counted(copies)
	var omitted []assembly.Copy
	if len(copies) > maxCopies && !v.asJSON {
		copies, omitted = copies[:maxCopies], copies[maxCopies:]
	}
	listings, err := code.Assembly(ctx, r, copies, disasm.Syntax(v.syntax))
	if err != nil {
		return relative(s.Root, problem.From(err))
	}
	for _, l := range listings {
		l.Follow(textOnDisk)
	}
	if !v.asJSON {
		return report.Assembly(a.stdout, code, listings, omitted, v.context, a.stdout.style)
	}
	f, spans, err := findSource(s, v.file, v.function)
	if err != nil { // code without debug info has instructions all the same
		f, spans = &heat.File{}, nil
	}
	return report.AssemblyJSON(a.stdout, s, f, report.Excerpt{Spans: spans}, listings)
}
