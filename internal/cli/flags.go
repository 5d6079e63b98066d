package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

// inputFlags say what to load.
type inputFlags struct {
	binaries   []string
	sourceMap  sourceMap
	metric     string
	revision   string
	debuginfod urls
	view       config.View
}

// addBinaryFlags adds the flags that lead from an address to its source.
func (in *inputFlags) addBinaryFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&in.binaries, "binary", nil, "`PATH` of a binary, its debug file or its BOLT input")
	flags.Var(&in.sourceMap, "source-map", "find sources recorded under FROM in TO")
	flags.Var(&in.debuginfod, "debuginfod", "fetch missing debug files from this server")
}

func (in *inputFlags) addProfileFlags(command *cobra.Command) {
	in.addBinaryFlags(command)
	command.Flags().StringVar(&in.metric, "metric", "", "`NAME` of the metric, if the profile has several")
	command.Flags().StringVar(&in.revision, "revision", "", "the git `COMMIT` that the profiled program was built from")
	flags, view := command.Flags(), &in.view
	flags.StringVar(&view.Cost, "cost", "", "rank by this `COST`: own (the default), self or inclusive")
	flags.StringVar(&view.Thread, "thread", "", "only the samples of the thread with this `NAME` or ID")
	flags.StringVar(&view.Process, "process", "", "only the samples of the process with this `NAME` or ID")
	flags.StringArrayVar(&view.Label, "label", nil, "only the samples with the pprof label `KEY=VALUE`")
	flags.StringVar(&view.Focus, "focus", "", "only the samples with this `FUNCTION` or FILE:LINE on their stack")
	flags.StringVar(&view.Time, "time", "", "only the samples from `FROM,TO` seconds after the first")
	for _, name := range []string{"cost", "label", "time"} {
		flag := flags.Lookup(name)
		flag.Value, flag.DefValue = viewFlag{flag.Value, view}, ""
	}
}

// A viewFlag makes a value that spoils the view a usage error.
type viewFlag struct {
	pflag.Value
	view *config.View
}

func (f viewFlag) String() string { return "" }

func (f viewFlag) Set(value string) error {
	if err := f.Value.Set(value); err != nil {
		return err
	}
	_, _, err := f.view.Parse()
	return err
}

func addJSONFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "write JSON")
}

func addRowsFlag(command *cobra.Command) *count {
	rows := count(15)
	command.Flags().VarP(&rows, "rows", "n", "rows in each table, or 0 for all")
	return &rows
}

// request asks for profiles, with the working directory as the root.
func (a *app) request(in *inputFlags, profiles []string) (workspace.Request, error) {
	root, err := os.Getwd()
	if err != nil {
		return workspace.Request{}, fmt.Errorf("the working directory cannot be used: %w", err)
	}
	return workspace.Request{
		Root:       root,
		CacheDir:   a.cacheDir(),
		CountsOnly: true,
		Settings: config.Settings{
			Profiles:   absolutes(root, profiles),
			Binaries:   absolutes(root, in.binaries),
			SourceMap:  in.sourceMap,
			Revision:   in.revision,
			Metric:     in.metric,
			Debuginfod: in.debuginfod,
			View:       in.view,
		},
	}, nil
}

// absolute resolves a path against dir, so that it means the same under any root.
func absolute(dir, path string) string {
	if path == workspace.StandardInput || remote.IsProfile(path) || filepath.IsAbs(path) || strings.HasPrefix(path, "~/") {
		return path
	}
	if !filepath.IsLocal(path) {
		// The system resolves ".." from the real folder, even if dir was reached through a symbolic link.
		dir = fspath.Real(dir)
	}
	return filepath.Join(dir, path)
}

func absolutes(dir string, paths []string) []string {
	var result []string
	for _, path := range paths {
		result = append(result, absolute(dir, path))
	}
	return result
}

// A sourceMap collects --source-map flags.
type sourceMap map[string]string

func (*sourceMap) String() string { return "" }
func (*sourceMap) Type() string   { return "FROM=TO" }

func (m *sourceMap) Set(value string) error {
	from, to, ok := strings.Cut(value, "=")
	if !ok || from == "" {
		return errors.New("want FROM=TO, such as /build/src=src")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if *m == nil {
		*m = sourceMap{}
	}
	(*m)[from] = absolute(dir, to)
	return nil
}

// urls collects flags that name servers.
type urls []string

func (*urls) String() string { return "" }
func (*urls) Type() string   { return "URL" }

func (u *urls) Set(value string) error {
	if !remote.IsURL(value) {
		return errors.New("want an http or https URL")
	}
	*u = append(*u, value)
	return nil
}

// A count is a flag that cannot be negative.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (*count) Type() string     { return "N" }

func (c *count) Set(value string) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 {
		return errors.New("want a number, 0 or more")
	}
	*c = count(n)
	return nil
}

// require makes leaving out a flag, or its value, a usage error.
func require(command *cobra.Command, name string) {
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		flag := command.Flags().Lookup(name)
		if !flag.Changed || flag.Value.String() == "" {
			return fmt.Errorf("%s needs --%s", command.Name(), name)
		}
		return nil
	}
}
