package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// maxOptions bounds a picker. A label such as a request's ID can have any number of values.
const maxOptions = 200

type optionsParams struct {
	Folder uri.URI `json:"folder"`
	Key    string  `json:"key"`
	Line   *int    `json:"line"` // of the cursor, if Folder is a file
}

// An optionList is what a picker offers for one key of a selection.
type optionList struct {
	Prompt  string   `json:"prompt"`
	Options []option `json:"options"`
}

type option struct {
	Value  string `json:"value"`
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
}

func (s *server) listOptions(ctx context.Context, p *optionsParams) (optionList, error) {
	state := s.state()
	async(ctx)
	return state.options(ctx, p)
}

// options come from the whole profile, so that one filter can be swapped for another.
func (state sessionState) options(ctx context.Context, p *optionsParams) (optionList, error) {
	all := &workspace.Snapshot{Heat: &heat.Heat{}, Profile: &symbolized.Profile{}}
	if f, _ := state.folderOf(pathOf(p.Folder)); f.shown != nil && f.shown.loaded.Profile != nil {
		all = f.shown.loaded
	}
	filter := func(prompt, none string, options []option) (optionList, error) {
		first := option{Label: none}
		if len(options) == 0 {
			first.Detail = "this profile has nothing to choose from"
		}
		return optionList{prompt, slices.Insert(options[:min(len(options), maxOptions)], 0, first)}, nil
	}
	switch p.Key {
	case "cost":
		return optionList{"Rank and tint by", costOptions(all.Heat)}, nil
	case "thread":
		return filter("Show one thread, by name or ID", "All threads", taskOptions(all, symbolized.LabelThread, symbolized.LabelTID))
	case "process":
		return filter("Show one process, by name or ID", "All processes", taskOptions(all, symbolized.LabelProcess, symbolized.LabelPID))
	case "label":
		return filter("Show the samples with a label, as KEY=VALUE", "Any label", labelOptions(all))
	case "time":
		return filter("Show a span of time, as FROM,TO in seconds", "The whole run", timeOptions(all))
	case "focus":
		var options []option
		if src := state.source(p.Folder); src != nil && p.Line != nil {
			options = src.focusOptions(ctx, *p.Line+1)
		}
		return filter("Show the samples that pass through a FUNCTION or FILE:LINE", "No focus", appendFunctionOptions(options, all.Heat))
	}
	return optionList{}, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%q has no options: ask for cost, thread, process, label, time or focus", p.Key)
}

func costOptions(h *heat.Heat) []option {
	options := []option{
		{string(heat.Own), "Own cost", "your line, with the library code that it inlined or called"},
		{string(heat.Self), "Self cost", "a line's own instructions only"},
	}
	if h.Metric.Basis == symbolized.Samples {
		options = append(options, option{string(heat.Inclusive), "Inclusive cost", "a line with all that it called"})
	}
	return options
}

// weighOptions sums the samples under each of the options that their labels give, heaviest first.
func weighOptions(all *workspace.Snapshot, optionsOf func(symbolized.Labels) []option) []option {
	byLabels := make([]uint64, len(all.Profile.Labels))
	for _, sample := range all.Profile.Samples {
		saturate.Grow(&byLabels[sample.Labels], sample.Weight)
	}
	weights := map[option]uint64{}
	for i, labels := range all.Profile.Labels {
		for _, o := range optionsOf(labels) {
			weights[o] = saturate.Add(weights[o], byLabels[i])
		}
	}
	options := slices.SortedFunc(maps.Keys(weights), func(a, b option) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a.Label, b.Label))
	})
	for i, o := range options {
		options[i].Label, options[i].Detail = wording.Plain(o.Label), wording.Percent(all.Heat.Share(weights[o]))
	}
	return options
}

// taskOptions offers threads or processes by name, which holds for the next run too, and by ID where several share a name.
func taskOptions(all *workspace.Snapshot, nameKey, idKey string) []option {
	ids, shared := map[string]string{}, map[string]bool{}
	for _, labels := range all.Profile.Labels {
		name, id := labels.Get(nameKey), labels.Get(idKey)
		ids[name] = cmp.Or(ids[name], id)
		shared[name] = shared[name] || ids[name] != id
	}
	return weighOptions(all, func(labels symbolized.Labels) (options []option) {
		name, id := labels.Get(nameKey), labels.Get(idKey)
		if name != "" {
			options = append(options, option{Value: name, Label: name})
		}
		if id != "" && (name == "" || shared[name]) {
			options = append(options, option{Value: id, Label: strings.TrimSpace(name + " " + id)})
		}
		return options
	})
}

func labelOptions(all *workspace.Snapshot) []option {
	ofTasks := []string{symbolized.LabelThread, symbolized.LabelTID, symbolized.LabelProcess, symbolized.LabelPID}
	return weighOptions(all, func(labels symbolized.Labels) (options []option) {
		for _, l := range labels.List {
			if !slices.Contains(ofTasks, l.Key) {
				options = append(options, option{Value: l.Key + "=" + l.Value, Label: l.Key + "=" + l.Value})
			}
		}
		return options
	})
}

// timeOptions offers the parts of a run that people ask for most: its start-up, all but that, and its halves.
func timeOptions(all *workspace.Snapshot) []option {
	if !slices.ContainsFunc(all.Profile.Inputs, func(in symbolized.Input) bool { return in.TimeSlice > 0 }) {
		return nil
	}
	elapsed := slices.MaxFunc(all.Profile.Inputs, func(a, b symbolized.Input) int { return cmp.Compare(a.Elapsed, b.Elapsed) }).Elapsed
	var options []option
	for _, part := range []struct {
		first, rest string
		end         time.Duration
	}{{"The first tenth", "After the first tenth", elapsed / 10}, {"The first half", "The second half", elapsed / 2}} {
		if end := part.end.Round(time.Millisecond); end > 0 {
			seconds := strconv.FormatFloat(end.Seconds(), 'f', -1, 64)
			options = append(options, option{"0," + seconds, part.first, "up to " + end.String()}, option{seconds + ",", part.rest, "from " + end.String()})
		}
	}
	return options
}

// focusOptions offers line n and the functions that it is in.
func (s *source) focusOptions(ctx context.Context, n int) (options []option) {
	if s.Heat.Metric.Basis != symbolized.Samples {
		return nil
	}
	if profiled := s.current.edits.Origin(n); s.file.Line(profiled) != nil {
		place := fmt.Sprintf("%s:%d", wording.Relative(s.Root, s.file.Path), profiled)
		options = append(options, option{place, wording.Plain(place), "this line"})
	}
	for _, fn := range s.functionsAt(ctx, n) {
		options = appendFunctionOption(options, fn, "this function")
	}
	return options
}

// appendFunctionOptions adds the user's functions, by inclusive cost.
func appendFunctionOptions(options []option, h *heat.Heat) []option {
	if h.Metric.Basis != symbolized.Samples {
		return options
	}
	for _, fn := range h.WithCost(heat.Inclusive).RankedFunctions() {
		if len(options) < maxOptions && (fn.IsOwn || !h.HasOwn()) {
			options = appendFunctionOption(options, fn, wording.Percent(h.Share(heat.Inclusive.OfFunction(fn))))
		}
	}
	return options
}

func appendFunctionOption(options []option, fn *heat.Function, detail string) []option {
	name := fn.ShortName()
	// gcc calls every lambda operator(), so that name would focus on them all.
	if name == "operator()" || slices.ContainsFunc(options, func(o option) bool { return o.Value == name }) {
		return options
	}
	return append(options, option{name, wording.Plain(name), detail})
}
