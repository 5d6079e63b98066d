package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// A server is Pyroscope or Parca, as one query sees it.
type server interface {
	// merge returns the sum of the profiles, with no Data if there are none.
	merge(ctx context.Context) (Answer, error)
	types(ctx context.Context) ([]string, error)
	labels(ctx context.Context) ([]string, error)
	values(ctx context.Context, label string) ([]string, error)
}

func (q query) open() server {
	if q.isParca {
		return parca{q}
	}
	return pyroscope{q}
}

// An Answer is a profile from the network.
type Answer struct {
	Data      []byte
	Time      time.Time // when it was recorded, at the latest
	Revisions []string  // of the source, by the server's labels
	Warnings  []problem.Problem
}

// ask runs a query. If its profiles are of several revisions, and revision names one of them, it takes only those of that one.
func ask(ctx context.Context, address, revision string, now time.Time) (Answer, error) {
	q, err := parseQuery(address, now)
	if err == nil && q.profileType == "" {
		err = errors.New("it has no query with a profile type")
	}
	if err != nil {
		return Answer{}, invalidQuery(address, err)
	}
	a, err := q.open().merge(ctx)
	if label, ok := labelOf(revision, a.Revisions); ok && len(a.Revisions) > 1 {
		q.selector = q.selectorWith(RevisionLabel, label)
		a, err = q.open().merge(ctx)
	}
	if err != nil {
		return Answer{}, failedQuery(address, err)
	}
	if a.Data == nil {
		return Answer{}, emptyAnswer(ctx, address, q, a.Warnings)
	}
	if term := revisionTerm.FindStringSubmatch(q.selector); term != nil {
		a.Revisions = term[1:]
	}
	if a.Time = now; q.to.Before(now) {
		a.Time = q.to
	}
	for i := range a.Warnings {
		w := &a.Warnings[i]
		w.Path, w.Message = Redact(address), Redact(address)+": "+w.Message
	}
	return a, nil
}

func problemWith(address, code string, err error, cure string) error {
	return problem.Problem{Code: code, Path: Redact(address), Message: Redact(address) + ": " + err.Error(), Cure: cure}
}

const doctorCure = "Give the URL to `hotlens doctor` to see what the server has."

func invalidQuery(address string, err error) error {
	return problemWith(address, "query-invalid", err, `Write it like pyroscope+https://HOST/?query=TYPE{service_name="app"}&last=1h. `+doctorCure)
}

func failedQuery(address string, err error) error {
	code, cure := "fetch-failed", "Check that this is the address of the server, and that it is running, then load again."
	switch refusal, _ := errors.AsType[serverError](err); {
	case refusal.status == http.StatusUnauthorized || refusal.status == http.StatusForbidden:
		code, cure = "credentials-needed", credentialsCure
	case errors.Is(err, errNoProfiles):
		code, cure = "query-empty", "Check that profilers are sending to this server, and to this tenant."
	case strings.Contains(refusal.text, "max_query_length"):
		cure = "Choose a shorter period, or name several queries with a part of it each: their counts are summed."
	case refusal.status == http.StatusBadRequest:
		cure = "Correct the query. " + doctorCure
	}
	return problemWith(address, code, err, cure)
}

func emptyAnswer(ctx context.Context, address string, q query, warnings []problem.Problem) error {
	cure := "Check the selector and the period. " + doctorCure
	if types, _ := q.open().types(ctx); len(types) > 0 && !slices.Contains(types, q.profileType) {
		cure = "Choose one of the server's profile types: " + strings.Join(types, ", ") + "."
	}
	err := fmt.Errorf("the server has no samples for %s%s %s", q.profileType, q.selector, q.period())
	for _, w := range warnings {
		err = fmt.Errorf("%w; %s", err, w.Message)
	}
	return problemWith(address, "query-empty", err, cure)
}

// A Listing is what a server has to choose from.
type Listing struct {
	Server, Period string
	Types, Labels  []string
	ServiceLabel   string // the label whose values are Services
	Services       []string
	Revisions      []string // of what the query selects
}

// List asks the server of a query's URL what it has in the query's period. An error is a [problem.Problem].
func List(ctx context.Context, address string) (l Listing, err error) {
	q, err := parseQuery(address, time.Now())
	if err != nil {
		return l, invalidQuery(address, err)
	}
	all := q
	all.selector, q.selector = "{}", q.selectorOfAllRevisions()
	s := all.open()
	l.Server, _, _ = strings.Cut(Redact(address), "?")
	l.Period = q.period()
	if l.Types, err = s.types(ctx); err == nil {
		l.Labels, err = s.labels(ctx)
	}
	if err == nil {
		l.ServiceLabel, l.Services, err = listServices(ctx, s, l.Labels)
	}
	if err == nil && slices.Contains(l.Labels, RevisionLabel) {
		l.Revisions, err = q.open().values(ctx, RevisionLabel)
	}
	if err != nil {
		return l, failedQuery(address, err)
	}
	l.Labels = slices.DeleteFunc(l.Labels, func(label string) bool { return strings.HasPrefix(label, "__") })
	return l, nil
}

// listServices returns the one of a server's labels that names its services, and their names. Parca has no fixed one.
func listServices(ctx context.Context, s server, labels []string) (label string, services []string, err error) {
	for _, label := range []string{"service_name", "job", "container", "comm"} {
		if slices.Contains(labels, label) {
			services, err := s.values(ctx, label)
			return label, services, err
		}
	}
	return "", nil, nil
}
