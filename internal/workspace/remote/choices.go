package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/order"
)

// A Part is something about a query that can be chosen from a list.
type Part string

// The parts. Service, Type and Period, in that order, make a query of a server's address.
const (
	Service  Part = "service"
	Type     Part = "type"
	Period   Part = "period"
	Revision Part = "revision"
	Baseline Part = "baseline" // an earlier period to compare with
)

// A Choice is a query in which one part has been chosen.
type Choice struct {
	Query         string
	Label, Detail string // in the server's words, which may be anything
}

const (
	// longestPeriod is the most that Pyroscope answers for by default.
	longestPeriod = 24 * time.Hour
	// maxChoosing bounds a wait that the user sits through.
	maxChoosing = 30 * time.Second
)

// Choices returns a question about one part of a query, and its answers. An error is a [problem.Problem].
func Choices(ctx context.Context, address string, part Part) (prompt string, choices []Choice, err error) {
	q, err := parseQuery(address, time.Now())
	if err != nil {
		return "", nil, invalidQuery(address, err)
	}
	ctx, stop := context.WithTimeoutCause(ctx, maxChoosing, errTimedOut)
	defer stop()
	if q.profileType == "" && !hasParameter(address, "last") && !hasParameter(address, "from") { // the period is still to be chosen
		q.from = q.to.Add(-longestPeriod)
	}
	switch part {
	case Service:
		prompt = "Select the service"
		choices, err = q.serviceChoices(ctx, address)
	case Type:
		prompt = "Select the profile type"
		choices, err = q.typeChoices(ctx, address)
	case Period:
		prompt, choices = "Select the period", periodChoices(address)
	case Revision:
		prompt = "Select the revision that was deployed"
		choices, err = q.revisionChoices(ctx, address)
	case Baseline:
		prompt, choices = "Select the period to compare with", q.baselineChoices(address)
	default:
		return "", nil, invalidQuery(address, fmt.Errorf("%q is not service, type, period, revision or baseline", part))
	}
	if err != nil {
		return "", nil, failedQuery(address, err)
	}
	return prompt, choices, nil
}

func (q query) serviceChoices(ctx context.Context, address string) (choices []Choice, err error) {
	q.selector = "{}"
	labels, err := q.open().labels(ctx)
	if err != nil {
		return nil, err
	}
	label, services, err := listServices(ctx, q.open(), labels)
	for _, service := range services {
		choices = append(choices, Choice{withQuery(address, q.profileType, q.selectorWith(label, service)), service, label})
	}
	return append(choices, Choice{Query: withQuery(address, q.profileType, q.selector), Label: "All services"}), err
}

func (q query) typeChoices(ctx context.Context, address string) (choices []Choice, err error) {
	types, err := q.open().types(ctx)
	if err == nil && len(types) == 0 {
		err = fmt.Errorf("%w %s", errNoProfiles, q.period())
	}
	slices.SortFunc(types, func(a, b string) int {
		return cmp.Or(order.TrueFirst(sampleType(a) == "cpu", sampleType(b) == "cpu"), cmp.Compare(a, b))
	})
	for _, t := range types {
		choices = append(choices, Choice{withQuery(address, t, q.selector), sampleType(t), t})
	}
	return choices, err
}

var errNoProfiles = errors.New("the server has no profiles")

// sampleType returns the second part of a profile type, which is what it counts.
func sampleType(profileType string) string {
	parts := strings.Split(profileType, ":")
	return parts[min(1, len(parts)-1)]
}

func periodChoices(address string) []Choice {
	address = withoutParameters(address, "last", "ago", "from", "to", "every")
	return []Choice{
		{Query: withParameter(address, "last=1h"), Label: "The last hour"},
		{Query: withParameter(address, "last=15m"), Label: "The last 15 minutes"},
		{Query: withParameter(address, "last=6h"), Label: "The last 6 hours"},
		{Query: withParameter(address, "last=24h"), Label: "The last 24 hours"},
		{withParameter(address, "last=15m&every=1m"), "Live", "the last 15 minutes, fetched again every minute"},
	}
}

func (q query) revisionChoices(ctx context.Context, address string) (choices []Choice, err error) {
	q.selector = q.selectorOfAllRevisions()
	revisions, err := q.open().values(ctx, RevisionLabel)
	for _, revision := range revisions {
		choices = append(choices, Choice{Query: withQuery(address, q.profileType, q.selectorWith(RevisionLabel, revision)), Label: revision})
	}
	return append(choices, Choice{withQuery(address, q.profileType, q.selector), "All revisions", "the files that differ between them are stale"}), err
}

// baselineChoices leaves the revision out, since another may have been deployed then.
func (q query) baselineChoices(address string) []Choice {
	address = withQuery(address, q.profileType, q.selectorOfAllRevisions())
	length, isFixed := q.to.Sub(q.from), hasParameter(address, "from") || hasParameter(address, "to")
	earlier := func(by time.Duration) string {
		period := fmt.Sprintf("last=%s&ago=%s", formatDuration(length), formatDuration(q.ago+by))
		if isFixed {
			period = fmt.Sprintf("from=%s&to=%s", q.from.Add(-by).Format(time.RFC3339), q.to.Add(-by).Format(time.RFC3339))
		}
		return withParameter(withoutParameters(address, "last", "ago", "from", "to"), period)
	}
	return []Choice{{earlier(length), "The period before", "from the same server"}, {earlier(24 * time.Hour), "A day earlier", "from the same server"}}
}
