package remote

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// serverVariable names the one server that the credentials in the environment are for.
const serverVariable = "HOTLENS_SERVER"

const credentialsCure = "Set " + serverVariable + " to this server's address, along with " + serverVariable + "_TOKEN, or " +
	serverVariable + "_USER and " + serverVariable + "_PASSWORD. A server with several tenants needs " + serverVariable + "_TENANT. " +
	"In VS Code, run Connect to a Profile Server."

type credentials struct{ user, password, token, tenant string }

// credentialsFor returns those in the environment if they are for this server. Those in its URL win.
func credentialsFor(server *url.URL) (c credentials) {
	variable := func(suffix string) string { return strings.TrimSpace(os.Getenv(serverVariable + suffix)) }
	address := variable("")
	if IsQuery(address) {
		_, address, _ = strings.Cut(address, "+")
	}
	if owner, err := url.Parse(address); err == nil && sameServer(owner, server) {
		c = credentials{variable("_USER"), variable("_PASSWORD"), variable("_TOKEN"), variable("_TENANT")}
	}
	if server.User != nil {
		c.user, c.token = server.User.Username(), ""
		c.password, _ = server.User.Password()
	}
	return c
}

// sameServer reports whether two URLs have one scheme, host and port.
func sameServer(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func (c credentials) basic() string {
	if c.user+c.password == "" {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(c.user + ":" + c.password))
}

func (c credentials) header() http.Header {
	header := http.Header{}
	if c.token != "" {
		header.Set("Authorization", "Bearer "+c.token)
	} else if c.basic() != "" {
		header.Set("Authorization", "Basic "+c.basic())
	}
	if c.tenant != "" {
		header.Set("X-Scope-OrgID", c.tenant)
	}
	return header
}

// quote makes a server's words fit for a message. They may repeat the request, so it takes the credentials out.
func (c credentials) quote(text string) string {
	for _, secret := range []string{c.basic(), c.token, cmp.Or(c.password, c.user), c.tenant} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "xxxxx")
		}
	}
	text = strings.Join(strings.Fields(text), " ")
	return strings.ToValidUTF8(text[:min(len(text), maxErrorText)], "")
}
