package remote

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The functions in this file edit a query's URL as text, so that it stays as readable as it was typed.

func splitParameters(address string) (server string, parameters []string) {
	server, rest, _ := strings.Cut(address, "?")
	return server, strings.FieldsFunc(rest, func(r rune) bool { return r == '&' })
}

func joinParameters(server string, parameters []string) string {
	return server + "?" + strings.Join(parameters, "&")
}

func hasParameter(address, name string) bool {
	_, parameters := splitParameters(address)
	return slices.ContainsFunc(parameters, func(p string) bool { return strings.HasPrefix(p, name+"=") })
}

func withParameter(address, parameter string) string {
	server, parameters := splitParameters(address)
	return joinParameters(server, append(parameters, parameter))
}

func withoutParameters(address string, names ...string) string {
	server, parameters := splitParameters(address)
	return joinParameters(server, slices.DeleteFunc(parameters, func(p string) bool {
		name, _, _ := strings.Cut(p, "=")
		return slices.Contains(names, name)
	}))
}

func withQuery(address, profileType, selector string) string {
	server, parameters := splitParameters(withoutParameters(address, "query"))
	escaped := strings.NewReplacer("%", "%25", "&", "%26").Replace(profileType + selector)
	return joinParameters(server, slices.Insert(parameters, 0, "query="+escaped))
}

// formatDuration writes 1h for 1h0m0s.
func formatDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

var (
	termValue = regexp.MustCompile(`\w\s*=\s*"([^"]*)"`)
	longHash  = regexp.MustCompile(`\b([0-9a-f]{7})[0-9a-f]{33,}\b`)
)

// ShortName returns what tells a query from the others of its server, for a status line: the values that it selects, and its period.
func ShortName(address string) string {
	q, _ := parseQuery(address, time.Now()) // as far as it can be read
	var values []string
	for _, term := range termValue.FindAllStringSubmatch(q.selector, -1) {
		values = append(values, longHash.ReplaceAllString(term[1], "$1"))
	}
	_, period := splitParameters(withoutParameters(address, "query"))
	return strings.Join(slices.Insert(period, 0, cmp.Or(strings.Join(values, " "), sampleType(q.profileType))), " ")
}
