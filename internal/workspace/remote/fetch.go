// Package remote reads http and https URLs and queries Pyroscope and Parca, within limits of
// time and size. It does not know who named a URL: callers pass only the user's own.
package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
)

const (
	maxProfile   = 1 << 30
	maxDownload  = 6 << 30
	maxErrorText = 300

	maxSilence  = 30 * time.Second
	maxTransfer = 30 * time.Minute
	// defaultSeconds is for how long net/http/pprof profiles unless it is told.
	defaultSeconds = 30
	maxSeconds     = 24 * 60 * 60
)

// ErrRefused is in the chain of an error for any status but 200, and ErrNotFound too for 404.
var (
	ErrRefused  = errors.New("the server answered")
	ErrNotFound = fmt.Errorf("%w 404 Not Found", ErrRefused)
)

// IsURL reports whether s is an http or https URL rather than a path.
func IsURL(s string) bool {
	scheme, _, ok := strings.Cut(s, "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Get returns the profile at address. It allows for the time that the server
// takes to record it, as given by the parameter "seconds". An error is a [problem.Problem].
func Get(ctx context.Context, address string) ([]byte, error) {
	var body bytes.Buffer
	err := limits{maxProfile, recordingTime(address) + maxSilence, maxSilence}.copy(ctx, &body, address, nil)
	if err != nil {
		return nil, problem.Problem{
			Code: "fetch-failed", Message: Redact(address) + ": " + err.Error(), Path: Redact(address),
			Cure: "Check that the service is running and serves a profile at that address, then load again.",
		}
	}
	return body.Bytes(), nil
}

// Download writes the file at address, which may be large, to w.
func Download(ctx context.Context, w io.Writer, address string, header http.Header) error {
	return limits{maxDownload, 3 * maxSilence, maxSilence}.copy(ctx, w, address, header)
}

// Redact returns address without its password, for messages. A name with no password is often a token, and goes too.
func Redact(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority := rest
	if _, err := url.Parse(address); err == nil { // If not, the password may have a slash in it.
		authority = rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return address
	}
	if user, password, _ := strings.Cut(rest[:at], ":"); password != "" {
		return scheme + "://" + user + ":xxxxx" + rest[at:]
	}
	return scheme + "://xxxxx" + rest[at:]
}

func recordingTime(address string) time.Duration {
	seconds := defaultSeconds
	if u, err := url.Parse(address); err == nil {
		if n, err := strconv.Atoi(u.Query().Get("seconds")); err == nil && n > 0 {
			seconds = min(n, maxSeconds)
		}
	}
	return time.Duration(seconds) * time.Second
}

type limits struct {
	size    int64
	first   time.Duration // until the first byte of the body
	silence time.Duration // between later ones
}

func (l limits) copy(ctx context.Context, w io.Writer, address string, header http.Header) error {
	ctx, stop := context.WithTimeoutCause(ctx, l.first+maxTransfer, errors.New("timed out: the transfer does not end"))
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(l.first, func() { cancel(errTimedOut) })
	defer watchdog.Stop()

	response, err := request(ctx, address, header)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusal(response)
	}
	size := response.ContentLength
	if size <= l.size {
		size, err = io.Copy(feeder{w, watchdog, l.silence}, io.LimitReader(response.Body, l.size+1))
	}
	if size > l.size {
		return fmt.Errorf("larger than the limit of %d bytes", l.size)
	}
	return err
}

func request(ctx context.Context, address string, header http.Header) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, errors.New("not a valid URL")
	}
	r.Close = true // Requests are rare, so keep no idle connection.
	r.Header.Set("User-Agent", "hotlens")
	maps.Copy(r.Header, header)
	response, err := http.DefaultClient.Do(r)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, wrapped.Err // The caller names the URL.
	}
	return response, err
}

func refusal(response *http.Response) error {
	err := ErrNotFound
	if response.StatusCode != http.StatusNotFound {
		err = fmt.Errorf("%w %s", ErrRefused, response.Status)
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	if text := credentialsFor(response.Request.URL).quote(string(body)); text != "" {
		return fmt.Errorf("%w: %s", err, text)
	}
	return err
}

// A feeder puts off a watchdog for as long as data arrives.
type feeder struct {
	w        io.Writer
	watchdog *time.Timer
	silence  time.Duration
}

func (f feeder) Write(p []byte) (int, error) {
	f.watchdog.Reset(f.silence)
	return f.w.Write(p)
}
