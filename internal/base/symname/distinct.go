package symname

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/ianlancetaylor/demangle"
)

// maxDistinctLength is the length beyond which a name no longer fits a column, so that
// the part that tells it from the others would be cut.
const maxDistinctLength = 60

var word = regexp.MustCompile(`\w+`)

// Distinct returns the short name of each symbol. Where different symbols would get the
// same name, it adds the least detail that tells them apart.
func Distinct(symbols []string) []string {
	names, namesakes := make([]string, len(symbols)), map[string][]string{}
	for i, symbol := range symbols {
		names[i] = Short(symbol)
		namesakes[names[i]] = append(namesakes[names[i]], symbol)
	}
	detailed := map[string]string{}
	for short, group := range namesakes {
		slices.Sort(group)
		group = slices.Compact(group)
		for i, name := range tellApart(short, group) {
			detailed[group[i]] = name
		}
	}
	for i, symbol := range symbols {
		names[i] = detailed[symbol]
	}
	return names
}

// tellApart names symbols that share a short name.
func tellApart(short string, symbols []string) []string {
	each := func(name func(symbol string) string) []string {
		names := make([]string, len(symbols))
		for i, symbol := range symbols {
			names[i] = name(symbol)
		}
		return names
	}
	if len(symbols) == 1 {
		return []string{short}
	}
	full := each(func(symbol string) string { return Demangle(uniqueSuffix.ReplaceAllString(symbol, "")) })
	wanted := countDifferent(full)
	for _, names := range [][]string{
		slices.Repeat([]string{short}, len(symbols)),
		each(qualified),
		each(func(symbol string) string { return asWritten(symbol, render(symbol, demangle.NoTemplateParams)) }),
		each(func(symbol string) string { return asWritten(symbol, render(symbol, demangle.NoParams)) }),
		full,
		withRarestWord(short, full),
	} {
		tooLong := func(name string) bool { return len(name) > max(maxDistinctLength, len(short)+maxDistinctLength/2) }
		if countDifferent(names) >= wanted && !slices.ContainsFunc(names, tooLong) {
			return names
		}
	}
	// The hover and the JSON have the whole names.
	versions := slices.Compact(slices.Sorted(slices.Values(full)))
	for i, name := range full {
		version, _ := slices.BinarySearch(versions, name)
		full[i] = short + " #" + strconv.Itoa(version+1)
	}
	return full
}

func countDifferent(names []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(names))))
}

// withRarestWord gives each of some long names as the short one and the first of its
// words that the fewest others have, such as "std::sort<…Order…>".
func withRarestWord(short string, full []string) []string {
	words, uses := make([][]string, len(full)), map[string]int{}
	for i, name := range full {
		words[i] = word.FindAllString(name, -1)
		for _, w := range slices.Compact(slices.Sorted(slices.Values(words[i]))) {
			uses[w]++
		}
	}
	names := slices.Repeat([]string{short}, len(full))
	for i, own := range words {
		if len(own) == 0 {
			continue
		}
		if rarest := slices.MinFunc(own, func(a, b string) int { return uses[a] - uses[b] }); uses[rarest] < len(full) {
			names[i] += "<…" + rarest + "…>"
		}
	}
	return names
}
