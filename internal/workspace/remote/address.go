package remote

import (
	"slices"
	"strings"
	"time"
)

// These edit the text of a query's URL, which stays as readable as it was typed.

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
