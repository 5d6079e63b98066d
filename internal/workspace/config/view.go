package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A View says which cost to show, and of which samples. Changing it needs no load.
type View struct {
	Cost    string   // own, self or inclusive
	Thread  string   // a name or ID
	Process string   // likewise
	Label   []string // each KEY=VALUE
	Focus   string   // FUNCTION or FILE:LINE
	Time    string   // FROM,TO
}

func (v View) over(base View) View {
	return View{
		Cost: cmp.Or(v.Cost, base.Cost), Thread: cmp.Or(v.Thread, base.Thread), Process: cmp.Or(v.Process, base.Process),
		Label: firstList(v.Label, base.Label), Focus: cmp.Or(v.Focus, base.Focus), Time: cmp.Or(v.Time, base.Time),
	}
}

// Parse returns the cost and the filter that the view spells.
func (v View) Parse() (cost heat.Cost, filter symbolized.Filter, err error) {
	if cost, err = heat.ParseCost(v.Cost); err != nil {
		return "", filter, err
	}
	filter = symbolized.Filter{Thread: v.Thread, Process: v.Process, Focus: v.Focus}
	for _, label := range v.Label {
		key, value, ok := strings.Cut(label, "=")
		if !ok || key == "" {
			return "", filter, fmt.Errorf("%q is no label: want KEY=VALUE", label)
		}
		filter.Labels = append(filter.Labels, symbolized.Label{Key: key, Value: value})
	}
	if v.Time != "" {
		from, to, ok := strings.Cut(v.Time, ",")
		var fromErr, toErr error
		filter.From, fromErr = parseTime(from)
		filter.To, toErr = parseTime(to)
		if !ok || fromErr != nil || toErr != nil || filter.From < 0 || strings.TrimSpace(to) != "" && filter.To <= filter.From {
			return "", filter, fmt.Errorf("%q is no span of time: want FROM,TO in seconds since the first sample, such as 0.5,2", v.Time)
		}
	}
	return cost, filter, nil
}

// parseTime reads seconds, or a number with a unit such as 500ms.
func parseTime(text string) (time.Duration, error) {
	text = cmp.Or(strings.TrimSpace(text), "0")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	return time.ParseDuration(text)
}

// view applies one setting of the view, if the view is still valid with it.
func (d *decoder) view(key string, set func(*View)) {
	changed := d.settings.View
	set(&changed)
	if _, _, err := changed.Parse(); err != nil {
		d.warn(key, err.Error(), "Correct "+key+", or remove it.")
		return
	}
	d.settings.View = changed
}

// nameOrID reads text, or a number without its quotes.
func (d *decoder) nameOrID(key string, value any) string {
	switch id := value.(type) {
	case int64:
		return strconv.FormatInt(id, 10)
	case float64:
		return strconv.FormatFloat(id, 'f', -1, 64)
	}
	return d.text(key, value)
}
