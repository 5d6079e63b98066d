package export

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/hotlens/hotlens/internal/workspace"
)

// editors/vscode/make-page makes these from the sources of the editor's flame graph.
var (
	//go:embed page/page.js
	pageScript string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/NOTICES.txt
	pageNotices string
)

// The policy lets the page run its own script and styles, and load nothing.
const pageFormat = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'">
<meta name="viewport" content="width=device-width">
<title>hotlens</title>
<style>%s</style>
<body>
<noscript>This page draws its flame graph with JavaScript.</noscript>
<script id="data" type="application/json">%s</script>
<script>%s</script>
<script type="text/plain">The script above includes these libraries.
%s</script>
`

// HTML writes one page with the flame graph, the hottest lines and the annotated source. It needs no network.
func HTML(w io.Writer, s *workspace.Snapshot) error {
	// Marshal escapes "<", so no name can end the script element.
	data, err := json.Marshal(struct {
		Graph   *FlameGraph `json:"graph"`
		Listing listing     `json:"listing"`
	}{NewFlameGraph(context.Background(), s), newListing(s)})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, pageFormat, policyHash(pageScript), policyHash(pageStyle), pageStyle, data, pageScript, pageNotices)
	return err
}

// policyHash hashes an element's text as a browser reads it, even if git has checked it out with CRLF.
func policyHash(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
