package lsp_test

import (
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/servertest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestFirstOptionsLeadFromAnAddressToCounts(t *testing.T) {
	t.Parallel()
	root, e := toolchain.Copy(t, "testdata/stacks/jobs"), connect(t)
	p, err := pprof.ParseData(toolchain.ReadFile(t, root+"/cpu.pprof"))
	if err != nil {
		t.Fatal(err)
	}
	query, _, _ := strings.Cut(servertest.Pyroscope(t, map[string]*pprof.Profile{"v1": p, "v2": p}), "?")
	e.OpenFolder(root, using("heap.pprof"))
	var list struct {
		Options []struct{ Value string }
		Error   lsptest.Problem
	}
	choose := func(keys ...string) lsptest.Folder {
		for _, key := range keys {
			e.Call("hotlens/queryOptions", object{"query": query, "key": key}, &list)
			query = list.Options[0].Value
		}
		e.Call("hotlens/select", object{"folder": lsptest.URI(root), "selection": using(query)}, nil)
		return e.AwaitLoad(func(f lsptest.Folder) bool { return f.Profiles[0] == query })
	}
	const total = 410_000_000 // as in cpu.lines
	equal(t, "the total of both revisions", choose("service", "type", "period").Total, 2*total)
	var status struct {
		Folders []struct{ Summary struct{ Warning string } }
	}
	e.Call("hotlens/status", nil, &status)
	equal(t, "the warning", status.Folders[0].Summary.Warning, "revisions mixed")
	equal(t, "the total of one", choose("revision").Total, total)

	e.Call("hotlens/queryOptions", object{"query": query + "&last=2d", "key": "service"}, &list)
	equal(t, "the error for too long a period", list.Error.Code, "fetch-failed")
}
