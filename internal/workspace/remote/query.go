package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// minInterval keeps an editor from asking more often than profilers report.
const minInterval = 10 * time.Second

var queryScheme = regexp.MustCompile(`(?i)^(pyroscope|parca)\+https?://`)

// IsQuery reports whether s is the URL of a Pyroscope or Parca server, with or without a query.
func IsQuery(s string) bool { return queryScheme.MatchString(s) }

// IsProfile reports whether s names a profile on the network.
func IsProfile(s string) bool { return IsURL(s) || IsQuery(s) }

// A query asks a server for the sum of some of its profiles.
type query struct {
	isParca     bool
	server      *url.URL
	profileType string // "" if the URL only names the server
	selector    string // with its braces
	from, to    time.Time
	ago         time.Duration // how long before now the period ends, unless its times are given
	every       time.Duration // 0 to fetch only on a command
}

func parseQuery(address string, now time.Time) (query, error) {
	kind, rest, _ := strings.Cut(address, "+")
	base, parameters, _ := strings.Cut(rest, "?")
	server, err := url.Parse(base)
	if err != nil || server.Hostname() == "" {
		return query{}, errors.New("not a valid URL")
	}
	q := query{isParca: strings.EqualFold(kind, "parca"), server: server, selector: "{}", to: now}
	var last time.Duration
	hasTo := false
	for parameter := range strings.SplitSeq(parameters, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		switch value = unescape(name, value); name {
		case "":
		case "query":
			profileType, terms, hasSelector := strings.Cut(strings.TrimSpace(value), "{")
			if q.profileType = strings.TrimSpace(profileType); hasSelector {
				q.selector = "{" + terms
			}
			if !strings.HasSuffix(q.selector, "}") {
				err = errors.New("the selector has no closing brace")
			}
		case "last":
			last, err = parseDuration(value)
		case "ago":
			q.ago, err = parseDuration(value)
		case "every":
			if q.every, err = parseDuration(value); err == nil && q.every < minInterval {
				err = fmt.Errorf("the shortest interval is %v", minInterval)
			}
		case "from":
			q.from, err = parseTime(value)
		case "to":
			q.to, err = parseTime(value)
			hasTo = true
		default:
			err = errors.New("the parameters are query, last, ago, from, to and every")
		}
		if err != nil {
			return q, fmt.Errorf("%s: %w", name, err)
		}
	}
	if last != 0 && !q.from.IsZero() || q.ago != 0 && hasTo {
		return q, errors.New("last cannot go with from, nor ago with to")
	}
	if q.to = q.to.Add(-q.ago); q.from.IsZero() {
		q.from = q.to.Add(-cmp.Or(last, time.Hour))
	}
	if !q.from.Before(q.to) {
		return q, errors.New("the period ends before it starts")
	}
	return q, nil
}

// unescape decodes a value. A plus sign is a space only in a query that a program has
// escaped: in one that was typed it is part of a pattern, and in a time of the zone.
func unescape(name, value string) string {
	decode := url.PathUnescape
	if name == "query" && !strings.ContainsAny(value, `{"`) {
		decode = url.QueryUnescape
	}
	if decoded, err := decode(value); err == nil {
		return decoded
	}
	return value
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if number, isDays := strings.CutSuffix(text, "d"); isDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		d = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time such as 30m, 1h or 2d", text)
	}
	return d, nil
}

func parseTime(text string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return t, fmt.Errorf("%q is not a time such as 2026-01-31T09:00:00Z", text)
	}
	return t, nil
}

// selectorWith returns the selector with one more term.
func (q query) selectorWith(label, value string) string {
	terms := strings.Trim(q.selector[1:len(q.selector)-1], " ,")
	return "{" + strings.TrimPrefix(fmt.Sprintf("%s,%s=%q", terms, label, value), ",") + "}"
}

func (q query) period() string {
	return "from " + q.from.Format(time.RFC3339) + " to " + q.to.Format(time.RFC3339)
}
