package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/report"
	"github.com/hotlens/hotlens/internal/workspace"
)

func (a *app) treeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "tree [flags] [--callers-of FUNCTION] [PROFILE...]",
		Short: "Show the call tree, or who leads to a function",
		Long: `Show the call tree, or who leads to a function, with the line of each call.

The tree has your functions and the library functions that they call. What a
library does within is left out, unless you ask for --all or for another cost.`,
		Example: `  hotlens tree
  hotlens tree --callers-of malloc
  hotlens tree --all --min-share 5 perf.data`,
	}
	var in inputFlags
	in.addProfileFlags(command)
	asJSON := addJSONFlag(command)
	callee := command.Flags().String("callers-of", "", "show the callers of this `FUNCTION`")
	all := command.Flags().Bool("all", false, "show the calls within libraries too")
	minPercent := command.Flags().Float64("min-share", 0.5, "sum up the calls that are lighter than this `PERCENT`")
	command.PreRunE = func(*cobra.Command, []string) error {
		if *minPercent >= 0 && *minPercent <= 100 {
			return nil
		}
		return errors.New("--min-share wants a percentage from 0 to 100")
	}
	command.RunE = runE(func(ctx context.Context, profiles []string) error {
		r, err := a.request(&in, profiles)
		if err != nil {
			return err
		}
		r.CountsOnly = *callee == ""
		return a.loadAndWrite(ctx, r, func(s *workspace.Snapshot) error {
			tree := report.CallTree{Callers: *callee != "", OwnOnly: !*all && s.Heat.Cost == heat.Own, Edits: editsOf(s), MinShare: *minPercent / 100}
			if tree.Callers && s.Heat.Metric.Basis != symbolized.Samples && !*asJSON {
				functions, err := functionsNamed(s.Heat, *callee)
				if err != nil {
					return err
				}
				return report.CountedCallers(a.stdout, s, functions, a.stdout.style)
			}
			if tree.Root = buildTree(s.Profile, *callee, tree.OwnOnly); tree.Callers && len(tree.Root.Children) == 0 {
				return noSuchFunction(s.Heat, *callee)
			}
			if *asJSON {
				return report.TreeJSON(a.stdout, s, tree)
			}
			return report.Tree(a.stdout, s, tree, a.stdout.style)
		})
	})
	return command
}

// buildTree returns the callers of a function, or without one the tree from the top.
func buildTree(p *symbolized.Profile, callee string, ownOnly bool) *calltree.Node {
	match := func(f *symbolized.Function) bool { return f.IsNamed(callee) }
	switch {
	case callee == "" && ownOnly:
		return calltree.FoldedTopDown(p)
	case callee == "":
		return calltree.TopDown(p)
	case ownOnly:
		return calltree.FoldedCallers(p, match)
	}
	return calltree.Callers(p, match)
}

// editsOf maps the lines of a snapshot's profile to those of its heat, which has followed the files on disk.
func editsOf(s *workspace.Snapshot) heat.Edits {
	moves := map[string]*linemap.Map{}
	for _, version := range s.Profile.Versions() {
		built := version.Shown
		if f := s.Heat.Files[built.Path]; f != nil && f.Source != built.Text && moves[built.Path] == nil {
			moves[built.Path] = linemap.NewMap(built.Text, f.Source)
		}
	}
	return func(path string) *linemap.Map { return moves[path] }
}
