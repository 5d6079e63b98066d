package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

// Programs returns the executables below root that a user may want to record, newest first.
func Programs(ctx context.Context, root string) (paths []string) {
	// CMake and Cargo keep their own trial programs, build scripts and copies in these.
	isPrivate := func(name string) bool { return name == "CMakeFiles" || name == "deps" || name == "incremental" }
	built := map[string]int64{}
	for _, binary := range discover.New(ctx, root, discover.Options{}).Binaries("") {
		relative, _ := fspath.Below(root, binary.Path)
		name := filepath.Base(binary.Path)
		isLibrary := strings.HasSuffix(name, ".so") || strings.Contains(name, ".so.")
		isBuildScript := strings.HasPrefix(name, "build-script-") || strings.HasPrefix(name, "build_script_")
		info, err := os.Stat(binary.Path)
		if err == nil && info.Mode()&0o111 != 0 && binary.HasCode && !isLibrary && !isBuildScript && !slices.ContainsFunc(fspath.Elements(relative), isPrivate) {
			paths, built[binary.Path] = append(paths, binary.Path), info.ModTime().UnixNano()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(built[b], built[a]) })
	return paths
}
