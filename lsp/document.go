package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A document is one version of an open file. It never changes.
type document struct {
	uri        uri.URI
	path, real string // real has no symbolic links
	version    int32
	text       *linemap.Text
}

func (s *server) didOpen(p *protocol.DidOpenTextDocumentParams) {
	item := p.TextDocument
	path := pathOf(item.URI)
	if path == "" {
		return
	}
	if !utf8.ValidString(path) {
		item.URI = uri.File(path) // decoding the message has escaped its escapes
	}
	s.store(&document{item.URI, path, fspath.Real(path), item.Version, linemap.New(item.Text)})
	if s.client.rootless {
		s.adopt(path)
	}
}

// didChangeParams differs from the library's in taking "range": null for the whole text.
type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
}

func (s *server) didChange(p *didChangeParams) {
	s.mu.Lock()
	before := s.documents[pathOf(p.TextDocument.URI)]
	s.mu.Unlock()
	if before == nil {
		return
	}
	d := *before
	d.version = p.TextDocument.Version
	for _, change := range p.ContentChanges {
		content := change.Text
		if change.Range != nil {
			start, end := offsetOf(d.text, change.Range.Start), offsetOf(d.text, change.Range.End)
			content = d.text.String()[:min(start, end)] + content + d.text.String()[max(start, end):]
		}
		d.text = linemap.New(content)
	}
	s.store(&d)
}

func (s *server) store(d *document) {
	s.mu.Lock()
	s.documents[d.path] = d
	s.mu.Unlock()
	s.publishDiagnostics()
	s.followEdit()
}

func (s *server) didClose(p *protocol.DidCloseTextDocumentParams) {
	path := pathOf(p.TextDocument.URI)
	s.mu.Lock()
	delete(s.documents, path)
	s.mu.Unlock()
	s.onDemandLoads.forget(path)
	s.publishDiagnostics()
	s.followEdit()
}

// pathOf returns "" for a URI that is not a file's.
func pathOf(u uri.URI) string {
	if !u.IsFile() {
		return ""
	}
	if rest, ok := strings.CutPrefix(string(u), "file://localhost/"); ok {
		u = uri.URI("file:///" + rest)
	}
	return withRawBytes(filepath.Clean(u.FsPath()))
}

// withRawBytes decodes the escapes of bytes that are not UTF-8, which package uri
// leaves as they are. A file whose name really has such text keeps it.
func withRawBytes(path string) string {
	decoded := undecodedRun.ReplaceAllStringFunc(path, func(run string) string {
		raw, _ := url.PathUnescape(run) // the pattern passes only what it takes
		if utf8.ValidString(raw) {
			return run
		}
		return raw
	})
	if decoded == path {
		return path
	}
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	return decoded
}

var undecodedRun = regexp.MustCompile(`(%[[:xdigit:]]{2})+`)
