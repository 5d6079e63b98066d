package lsp

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/workspace"
)

type programsParams struct {
	Folder uri.URI `json:"folder"` // a folder, or a file that belongs to it
}

// A programList is what a client can offer to record. The server itself runs nothing.
type programList struct {
	Directory string   `json:"directory"`
	Commands  []string `json:"commands"` // for a shell in Directory
}

func (s *server) listPrograms(ctx context.Context, p *programsParams) (programList, error) {
	f, _ := s.state().folderOf(pathOf(p.Folder))
	async(ctx)
	if f.root == "" {
		return programList{}, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "hotlens/programs: no folder is open")
	}
	list := programList{Directory: f.root, Commands: []string{}}
	for _, path := range workspace.Programs(ctx, f.root) {
		if relative, ok := fspath.Below(f.root, path); ok && len(list.Commands) < maxOptions {
			list.Commands = append(list.Commands, shellWord("./"+filepath.ToSlash(relative)))
		}
	}
	return list, nil
}

var plainWord = regexp.MustCompile(`^[\w./+-]+$`)

// shellWord quotes a file's name, so that a shell takes none of it for a command.
func shellWord(name string) string {
	if plainWord.MatchString(name) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
