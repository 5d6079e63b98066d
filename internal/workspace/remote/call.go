package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	maxCall      = 2 * time.Minute // Pyroscope gives up after 30 s by default
	maxRedirects = 5
	maxErrorBody = 64 << 10
)

var (
	errNotAServer = errors.New("the answer is not that of this kind of server")
	errTimedOut   = errors.New("timed out waiting for the server")
)

// A serverError is a server's refusal, free of credentials.
type serverError struct {
	status int
	text   string
}

func (e serverError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the server answered %d %s: %s", e.status, http.StatusText(e.status), e.text), ": ")
}

// call sends one request to the query's server: a POST if there is a body, and else a GET.
func (q query) call(ctx context.Context, path string, parameters url.Values, contentType string, body []byte) ([]byte, http.Header, error) {
	ctx, stop := context.WithTimeoutCause(ctx, maxCall, errTimedOut)
	defer stop()
	target := q.server.JoinPath(path)
	target.User, target.RawQuery = nil, parameters.Encode()
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, errors.New("not a valid URL")
	}
	r.Close, r.Header = true, credentialsFor(q.server).header()
	r.Header.Set("User-Agent", "hotlens")
	if body != nil {
		r.Method = http.MethodPost
		r.Header.Set("Content-Type", contentType)
	}
	response, err := (&http.Client{CheckRedirect: stayOnServer}).Do(r)
	if err != nil {
		return nil, nil, errors.Unwrap(err) // The caller names the URL.
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
		var failure struct{ Message string }
		if json.Unmarshal(text, &failure) != nil || failure.Message == "" {
			failure.Message = string(text)
		}
		return nil, nil, serverError{response.StatusCode, credentialsFor(q.server).quote(failure.Message)}
	}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") { // Parca serves its page at any unknown path.
		return nil, nil, fmt.Errorf("%w: it is a web page", errNotAServer)
	}
	data, err := readAll(response.Body)
	return data, response.Header, err
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxProfile+1))
	if len(data) > maxProfile {
		return nil, fmt.Errorf("larger than the limit of %d bytes", maxProfile)
	}
	return data, err
}

// callJSON decodes the answer to a call. A nil request makes it a GET.
func (q query) callJSON(ctx context.Context, path string, parameters url.Values, request map[string]any, answer any) error {
	var body []byte
	if request != nil {
		body, _ = json.Marshal(request) // it holds only numbers and strings
	}
	data, _, err := q.call(ctx, path, parameters, "application/json", body)
	if err == nil && json.Unmarshal(data, answer) != nil {
		return errNotAServer
	}
	return err
}

// stayOnServer is stricter than net/http, which would give the tenant to any host and the rest to any port or subdomain.
func stayOnServer(next *http.Request, via []*http.Request) error {
	if !sameServer(next.URL, via[0].URL) {
		return fmt.Errorf("the server redirects to another, %s://%s, and a query does not follow", next.URL.Scheme, next.URL.Host)
	}
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	return nil
}
